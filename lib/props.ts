import type { Duration, PermissionsBoundary, Size } from 'aws-cdk-lib';
import type { IBackupVault } from 'aws-cdk-lib/aws-backup';
import type { ICertificate } from 'aws-cdk-lib/aws-certificatemanager';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IHostedZone } from 'aws-cdk-lib/aws-route53';
import type { ISecret } from 'aws-cdk-lib/aws-secretsmanager';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { Strategy } from '../core/links/row';
import type { RegionSlot } from '../core/regions/slots';

export type { RegionSlot, Strategy };

export interface CacheOptions {
  /**
   * The most that each region's cache stores, in whole gibibytes. Past it, the least recently used entries go.
   * @default - 5 GiB
   */
  readonly maxSize?: Size;

  /**
   * How long an entry lasts.
   * @default - one hour
   */
  readonly ttl?: Duration;

  /**
   * The zones of the VPCs that are made, such as `us-east-1b`: two or three for each region that you choose them in.
   * A change gives that region a new, empty cache.
   * @default - the first two zones of each region
   */
  readonly availabilityZones?: readonly string[];
}

export interface CodeOptions {
  /**
   * How a code is made when a request names neither an alias nor a strategy.
   * @default 'counter'
   */
  readonly strategy?: Strategy;

  /**
   * The length of counter codes, from 4 to 12. They grow by one when a region's share runs out.
   * @default 6
   */
  readonly counterLength?: number;

  /**
   * The length of hash codes, up to 22, when a request names none.
   * @default 8
   */
  readonly hashLength?: number;

  /**
   * The length of random codes, up to 22, when a request names none.
   * @default 10
   */
  readonly randomLength?: number;

  /**
   * Hash with the deployment's secret, so that nobody can work out a URL's code or test whether it was shortened.
   * @default false
   */
  readonly hmac?: boolean;
}

export interface RateLimitOptions {
  /**
   * How many calls one key may make in one region in a clock minute. Each link of a batch counts as a call.
   * @default 6000
   */
  readonly perMinute?: number;

  /**
   * Whether keys with the admin scope are limited too.
   * @default false
   */
  readonly includeAdmins?: boolean;
}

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

/** Each is the URL of a page, and is sent as a 307. */
export interface RedirectOptions {
  /**
   * Where `/` leads.
   * @default - it counts as an unknown link
   */
  readonly root?: string;

  /**
   * Where an unknown link leads.
   * @default - a small page with the status 404
   */
  readonly unknown?: string;

  /**
   * Where an expired, disabled, blocked or deleted link leads.
   * @default - a small page with the status 410
   */
  readonly gone?: string;
}

export interface WafOptions {
  /**
   * How many links one IP address may open in five minutes. A mobile network puts many people behind one address.
   * @default 3000
   */
  readonly visitsPerFiveMinutes?: number;

  /**
   * Your own web ACL, with the scope CLOUDFRONT.
   * @default - one is made
   */
  readonly webAclArn?: string;
}

export interface MonitoringOptions {
  /**
   * Where alarms go: at most one topic for each region, and one for us-east-1, where the edge's alarms are.
   * @default - a topic is made in each region that has none
   */
  readonly topics?: readonly Pick<ITopic, 'topicArn'>[];

  /**
   * Addresses to subscribe to the topics that are made.
   * @default - none
   */
  readonly emails?: readonly string[];
}

export interface AnalyticsOptions {
  /**
   * How long the raw access logs are kept, in whole days. The counts are kept as long as their link.
   * @default - 30 days
   */
  readonly logRetention?: Duration;
}

export interface BackupOptions {
  /**
   * How long each daily backup is kept, in whole days.
   * @default - 35 days
   */
  readonly retention?: Duration;

  /**
   * A vault in another region or account that gets a copy of each backup.
   * @default - no copy
   */
  readonly copyTo?: Pick<IBackupVault, 'backupVaultArn'>;
}

/** Each is found by its name, which must be plain text, and needs a replica in every region. */
export interface ExistingResources {
  /**
   * A links table, such as a restored one.
   * @default - one is made
   */
  readonly linksTable?: Pick<ITable, 'tableName'>;

  /**
   * A control table, which holds the issued keys.
   * @default - one is made
   */
  readonly controlTable?: Pick<ITable, 'tableName'>;

  /**
   * The secret that holds the admin key.
   * @default - one is generated
   */
  readonly adminKey?: Pick<ISecret, 'secretName'>;

  /**
   * The secret that shuffles counter codes and keys HMAC codes.
   * @default - one is generated
   */
  readonly codeKey?: Pick<ISecret, 'secretName'>;
}

/**
 * A resource of yours is typed by the little that is used of it. So a construct fits, and so does a plain object such
 * as `{ keyArn }`, which needs no stack to be imported into.
 */
export interface UrlShortenerProps {
  /**
   * Starts the names of the tables, secrets and functions, so it must be unique in the account and never change.
   * Up to 24 lower-case letters, digits and single hyphens.
   * @default - made from the construct's path: `Links` in the stage `Prod` gives `prod-links`
   */
  readonly name?: string;

  /**
   * The AWS account to deploy into.
   * @default - the enclosing stage's account, or else whichever account the credentials belong to
   */
  readonly account?: string;

  /**
   * The region that holds the data stack and every slot that no other region holds. It never changes.
   * @default - the only entry of `regions`, or else the enclosing stage's region, or else us-east-1
   */
  readonly homeRegion?: string;

  /**
   * The regions that hold the links and take writes, each with its permanent slot.
   * @default - the home region alone, on slot 0
   */
  readonly regions?: readonly RegionSlot[];

  /**
   * Valkey and the read service in front of each region's table. `false` leaves them and their VPC out.
   * @default true
   */
  readonly cache?: boolean | CacheOptions;

  /**
   * How long CloudFront keeps a redirect, unless the link expires sooner.
   * @default - one hour
   */
  readonly redirectTtl?: Duration;

  /**
   * How codes are made.
   * @default - counter codes of 6 characters
   */
  readonly codes?: CodeOptions;

  /**
   * The API's limit for each key. `false` removes it.
   * @default - 6,000 calls a minute in each region, with admin keys exempt
   */
  readonly rateLimit?: RateLimitOptions | false;

  /**
   * The only hosts that new and edited links may lead to, each with its subdomains. Up to 10,000.
   * @default - any host that is not denied
   */
  readonly allowedHosts?: readonly string[];

  /**
   * Hosts that new and edited links may not lead to, each with its subdomains, even if allowed. Up to 10,000.
   * @default - none
   */
  readonly deniedHosts?: readonly string[];

  /**
   * The origins, such as `https://app.example.com`, whose pages may call the API. Up to 20.
   * @default - none: CORS is off
   */
  readonly corsOrigins?: readonly string[];

  /**
   * Whether to serve the web console at `/_/console`. It can do only what the key that signs in can do.
   * @default true
   */
  readonly console?: boolean;

  /**
   * Your own names for the links.
   * @default - the distribution's cloudfront.net name
   */
  readonly domain?: DomainOptions;

  /**
   * Your own pages for visits that reach no link.
   * @default - small pages of ours
   */
  readonly redirects?: RedirectOptions;

  /**
   * AWS WAF in front of CloudFront, with a rate rule against the scanning of codes.
   * @default false
   */
  readonly waf?: boolean | WafOptions;

  /**
   * Your own VPCs for the cache, at most one for each region. Each needs private subnets in two zones that reach DynamoDB.
   * A change gives that region a new, empty cache.
   * @default - an isolated VPC is made in each region that has none
   */
  readonly vpcs?: readonly IVpc[];

  /**
   * Your own KMS keys for the tables, secrets, caches and backups: one in every region. Set them before the first deploy.
   * @default - keys that AWS owns or manages
   */
  readonly encryptionKeys?: readonly Pick<IKey, 'keyArn'>[];

  /**
   * Click counts from CloudFront's access logs, and an Athena table over those logs. `false` logs and counts nothing.
   * @default true
   */
  readonly analytics?: boolean | AnalyticsOptions;

  /**
   * Alarms and a dashboard. `false` removes them.
   * @default - on, with a topic made in each region
   */
  readonly monitoring?: MonitoringOptions | false;

  /**
   * A daily AWS Backup of the global tables. `false` removes it, and leaves point-in-time recovery.
   * @default - daily, and kept for 35 days
   */
  readonly backup?: BackupOptions | false;

  /**
   * Tables and secrets to use as they are, in place of new ones.
   * @default - all are made
   */
  readonly existing?: ExistingResources;

  /**
   * Makes a deployment that `cdk destroy` removes with all its links: no retention, deletion protection or backups.
   * @default false
   */
  readonly trial?: boolean;

  /**
   * The boundary for every role. For tags, use `Tags.of` on this construct or on anything above it.
   * @default - that of the enclosing stage or app, if any
   */
  readonly permissionsBoundary?: PermissionsBoundary;
}
