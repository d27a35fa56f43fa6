import { Problem } from '../api/problem';
import { PLACEHOLDER } from './forward-path';
import { allowsHost, type HostRules, hostOf, urlOf } from './hosts';

export const MAX_TARGET_BYTES = 8192;

export interface Target {
  /** What was typed, trimmed, with `https://` if it had no scheme. */
  readonly url: string;
  /** What visitors are sent to. */
  readonly location: string;
}

const WEB_URL = /^https?:\/\/([^/?#\\]*)(.*)$/is;
const BARE_HOST = /^([^\s/?#\\:@]+)(?::\d+)?(?:[/?#]|$)/;
const SCHEME = /^([a-z][a-z0-9+.-]*):/i;

const refuse = (cause: string): Problem => new Problem('invalid_url', `original_url ${cause}.`);
const tooLong = (): Problem => refuse(`is longer than ${MAX_TARGET_BYTES} bytes once encoded`);

function withScheme(typed: string): string {
  if (WEB_URL.test(typed)) return typed;
  if (/^[^.]+\.[^.]/.test(BARE_HOST.exec(typed)?.[1] ?? '')) return `https://${typed}`;
  const scheme = SCHEME.exec(typed)?.[1] ?? 'https';
  if (!/^https?$/i.test(scheme)) throw refuse('has a scheme other than http or https');
  throw refuse('is not a URL: start it with "https://" or with a dotted host name');
}

/**
 * Checks a target. The WHATWG parser gives the scheme, host and port, so that every client reads the same host. The
 * rest stays as typed, because a parser's respelling breaks signed URLs and servers that read the raw query.
 */
export function parseTarget(input: string): Target {
  const typed = input.trim();
  if (typed === '') throw refuse('is empty');
  if (typed.length > MAX_TARGET_BYTES) throw tooLong();
  if (/\p{Cc}/u.test(typed)) throw refuse('holds a control character, such as a line break or a tab');
  if (/\p{Cs}/u.test(typed)) throw refuse('holds half of a surrogate pair, so it is not Unicode text');

  const url = withScheme(typed);
  const [, authority = '', tail = ''] = WEB_URL.exec(url) ?? [];
  if (authority === '') throw refuse('has no host');
  if (authority.includes('@')) throw refuse('holds a user name or password');
  if (tail.startsWith('\\')) throw refuse('has a backslash after its host, which clients read in different ways');
  const origin = urlOf(url)?.origin;
  if (!origin || origin.includes(PLACEHOLDER)) throw refuse('has an invalid host or port');

  const location = origin + tail.replace(/[^\x21-\x7e]/gu, encodeURIComponent);
  if (location.length > MAX_TARGET_BYTES) throw tooLong();
  return { url, location };
}

/** A domain is the shortener's on every port. A local run shares its address with whatever else runs on the machine. */
function serverOf(url: string): string {
  const host = hostOf(url);
  if (host !== '127.0.0.1') return host;
  const { port, protocol } = new URL(url);
  return `${host}:${port || (protocol === 'http:' ? 80 : 443)}`;
}

/** The hosts that a deployment links to. */
export interface TargetPolicy {
  /** Where its own links are served. */
  readonly origins: readonly string[];
  readonly hostRules: HostRules;
}

/** A link to the shortener could loop, or hide its real target behind a second link. */
export function refuseOwnDomain({ location }: Pick<Target, 'location'>, ownOrigins: readonly string[]): void {
  const server = serverOf(location);
  if (ownOrigins.some((origin) => serverOf(origin) === server)) throw refuse("is on this shortener's own domain");
}

export function checkHost(location: string, { origins, hostRules }: TargetPolicy): void {
  refuseOwnDomain({ location }, origins);
  if (allowsHost(hostRules, hostOf(location))) return;
  throw new Problem('host_not_allowed', 'original_url is on a host that this shortener does not link to.');
}
