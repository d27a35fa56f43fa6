import type { ICertificate } from 'aws-cdk-lib/aws-certificatemanager';
import type { HostedZoneAttributes, IHostedZone } from 'aws-cdk-lib/aws-route53';
import { isWithin, parseHost } from '../../core/links/hosts';
import { InvalidProp, wholeNumber } from '../checks';
import { regionOf } from '../deployment/by-region';
import { EDGE_REGION } from '../deployment/regions';

/** ACM's default quota for one certificate. */
const MAX_NAMES = 10;

export interface DomainOptions {
  /** Up to 10 names that all serve the same links. Short URLs use the first. */
  readonly names: readonly string[];

  /**
   * The Route 53 zones that hold the names. A name in one of them gets A and AAAA records.
   * @default - no records: point the names at the distribution yourself
   */
  readonly hostedZones?: readonly Pick<IHostedZone, 'hostedZoneId' | 'zoneName'>[];

  /**
   * A certificate in us-east-1 for all the names.
   * @default - one is made, and validated through `hostedZones`
   */
  readonly certificate?: Pick<ICertificate, 'certificateArn'>;
}

export interface DomainProps {
  /**
   * Your own names for the links.
   * @default - the distribution's cloudfront.net name
   */
  readonly domain?: DomainOptions;
}

export interface DomainConfig {
  /** The first is the one that short URLs use. A name without a zone gets no DNS records. */
  readonly names: readonly { readonly name: string; readonly zone?: HostedZoneAttributes }[];
  readonly certificateArn?: string;
}

export function domainOf({ domain }: DomainProps): DomainConfig | undefined {
  if (!domain) return undefined;
  const { hostedZones = [], certificate } = domain;
  wholeNumber('The length of domain.names', domain.names.length, 1, MAX_NAMES);
  const certificateRegion = certificate && regionOf(certificate, certificate.certificateArn);
  if (certificate && certificateRegion !== EDGE_REGION) {
    const fix = `CloudFront takes only one from ${EDGE_REGION}`;
    throw new InvalidProp('The region of domain.certificate', certificateRegion, fix);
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
