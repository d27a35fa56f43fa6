import { type HostRules, parseHost, urlOf } from '../../core/links/hosts';
import type { RateLimitSettings } from '../../core/wiring/settings';
import type { UrlShortenerProps } from '../props';
import { InvalidProp, wholeNumber } from './checks';

const MAX_HOSTS = 10_000;
const MAX_ORIGINS = 20;

export function rateLimitOf({ rateLimit = {} }: UrlShortenerProps): RateLimitSettings | null {
  if (rateLimit === false) return null;
  const { perMinute = 6000, includeAdmins = false } = rateLimit;
  return { perMinute: wholeNumber('rateLimit.perMinute', perMinute, 1, 100_000_000), includeAdmins };
}

function hostsOf(prop: string, hosts: readonly string[]): string[] {
  wholeNumber(`The length of ${prop}`, hosts.length, 0, MAX_HOSTS);
  return hosts.map((typed, index) => {
    const host = parseHost(typed);
    if (host) return host;
    const fix = /^[\d./*]+$/.test(typed)
      ? 'give one whole address with no leading zeros, such as "198.51.100.7". A prefix or a range is not supported'
      : 'give a bare host name, such as "example.com". It covers its subdomains';
    throw new InvalidProp(`${prop}[${index}]`, typed, fix);
  });
}

export function hostRulesOf({ allowedHosts, deniedHosts = [] }: UrlShortenerProps): HostRules | undefined {
  if (allowedHosts?.length === 0)
    throw new InvalidProp('allowedHosts', [], 'name a host, or leave it out to allow all');
  if (!allowedHosts && deniedHosts.length === 0) return undefined;
  return { allow: allowedHosts && hostsOf('allowedHosts', allowedHosts), deny: hostsOf('deniedHosts', deniedHosts) };
}

export function corsOriginsOf({ corsOrigins = [] }: UrlShortenerProps): readonly string[] {
  wholeNumber('The length of corsOrigins', corsOrigins.length, 0, MAX_ORIGINS);
  corsOrigins.forEach((origin, index) => {
    if (urlOf(origin)?.origin === origin && !origin.includes('*')) return;
    const fix = 'give one origin as a browser sends it, such as "https://app.example.com", with no path or wildcard';
    throw new InvalidProp(`corsOrigins[${index}]`, origin, fix);
  });
  return corsOrigins;
}
