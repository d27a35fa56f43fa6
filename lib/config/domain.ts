import type { HostedZoneAttributes } from 'aws-cdk-lib/aws-route53';
import { isWithin, parseHost } from '../../core/links/hosts';
import { parseTarget, refuseOwnDomain } from '../../core/links/target';
import type { RedirectOptions, UrlShortenerProps } from '../props';
import { regionOf } from './by-region';
import { InvalidProp, wholeNumber } from './checks';
import { EDGE_REGION } from './regions';

/** ACM's default quota for one certificate. */
const MAX_NAMES = 10;

/** Each travels in an origin custom header, which holds 1,783 characters. */
const MAX_REDIRECT_LENGTH = 1500;

export interface DomainConfig {
  /** The first is the one that short URLs use. A name without a zone gets no DNS records. */
  readonly names: readonly { readonly name: string; readonly zone?: HostedZoneAttributes }[];
  readonly certificateArn?: string;
}

export function domainOf({ domain }: UrlShortenerProps): DomainConfig | undefined {
  if (!domain) return undefined;
  const { hostedZones = [], certificate } = domain;
  wholeNumber('The length of domain.names', domain.names.length, 1, MAX_NAMES);
  const certificateRegion = certificate && regionOf(certificate, certificate.certificateArn);
  if (certificate && certificateRegion !== EDGE_REGION) {
    throw new InvalidProp(
      'The region of domain.certificate',
      certificateRegion,
      `CloudFront takes only one from ${EDGE_REGION}`,
    );
  }

  const closestFirst = hostedZones.toSorted((a, b) => b.zoneName.length - a.zoneName.length);
  const names = domain.names.map((typed, index) => {
    const refuse = (fix: string): InvalidProp => new InvalidProp(`domain.names[${index}]`, typed, fix);
    const name = parseHost(typed);
    if (!name?.includes('.')) throw refuse('give a bare domain name, such as "go.example.com"');
    if (domain.names.slice(0, index).some((other) => parseHost(other) === name)) throw refuse('list it only once');
    const zone = closestFirst.find(({ zoneName }) => isWithin(name, parseHost(zoneName) ?? zoneName));
    if (!zone && !certificate) throw refuse('add its zone to domain.hostedZones, or bring domain.certificate');
    return { name, zone };
  });
  return { names, certificateArn: certificate?.certificateArn };
}

export type Redirects = Readonly<Record<`${keyof RedirectOptions}Url`, string | null>>;

export function redirectsOf({ redirects = {} }: UrlShortenerProps, domain?: DomainConfig): Redirects {
  const ownOrigins = domain?.names.map(({ name }) => `https://${name}`) ?? [];
  const locationOf = (kind: keyof RedirectOptions): string | null => {
    const typed = redirects[kind];
    if (typed === undefined) return null;
    try {
      const target = parseTarget(typed);
      // Pages under /_/ are not links, so they cannot loop.
      if (!new URL(target.location).pathname.startsWith('/_/')) refuseOwnDomain(target, ownOrigins);
      if (JSON.stringify(target.location).length <= MAX_REDIRECT_LENGTH) return target.location;
    } catch (error) {
      const cause = (error as Error).message.replace('original_url', 'It');
      throw new InvalidProp(`redirects.${kind}`, typed, `${cause} Give the URL of a page elsewhere`);
    }
    throw new InvalidProp(`redirects.${kind}`, typed, `give a URL of up to ${MAX_REDIRECT_LENGTH} characters`);
  };
  return { rootUrl: locationOf('root'), unknownUrl: locationOf('unknown'), goneUrl: locationOf('gone') };
}
