import { Certificate, CertificateValidation, type ICertificate } from 'aws-cdk-lib/aws-certificatemanager';
import type { IDistribution } from 'aws-cdk-lib/aws-cloudfront';
import { AaaaRecord, ARecord, HostedZone, type IHostedZone, RecordTarget } from 'aws-cdk-lib/aws-route53';
import { CloudFrontTarget } from 'aws-cdk-lib/aws-route53-targets';
import { Construct } from 'constructs';
import type { DomainConfig } from './props';

/** The certificate and the DNS records of the custom domain names. */
export class Domain extends Construct {
  readonly names: string[];
  readonly certificate: ICertificate;
  private readonly zones: Record<string, IHostedZone> = {};

  constructor(scope: Construct, id: string, { names, certificateArn }: DomainConfig) {
    super(scope, id);
    this.names = names.map(({ name }) => name);
    for (const { name, zone } of names) {
      if (!zone) continue;
      const { hostedZoneId, zoneName } = zone;
      this.zones[name] = HostedZone.fromHostedZoneAttributes(this, `Zone-${name}`, { hostedZoneId, zoneName });
    }
    const [domainName = '', ...others] = this.names;
    this.certificate = certificateArn
      ? Certificate.fromCertificateArn(this, 'Certificate', certificateArn)
      : new Certificate(this, 'Certificate', {
          domainName,
          subjectAlternativeNames: others.length > 0 ? others : undefined,
          validation: CertificateValidation.fromDnsMultiZone(this.zones),
        });
  }

  pointAt(distribution: IDistribution): void {
    const target = RecordTarget.fromAlias(new CloudFrontTarget(distribution));
    for (const [name, zone] of Object.entries(this.zones)) {
      new ARecord(this, `A-${name}`, { zone, recordName: `${name}.`, target });
      new AaaaRecord(this, `AAAA-${name}`, { zone, recordName: `${name}.`, target });
    }
  }
}
