import { Duration, PermissionsBoundary, Size } from 'aws-cdk-lib';
import { en } from 'zod/locales';
import * as z from 'zod/mini';
import { STRATEGIES } from '../core/links/row';
import { InvalidProp } from './checks';
import type { UrlShortenerProps } from './config';

const maybe = z.optional;
const text = z.string();
const texts = z.array(text);
const table = z.strictObject({ tableName: text });
const secret = z.strictObject({ secretName: text });

/** JSON has no VPC, Duration or PermissionsBoundary, so these props are missing or have other names. */
type NotInJson = 'vpcs' | 'redirectTtl' | 'permissionsBoundary';

/** Checks the types alone, since the construct checks the values. To leave a prop out is a compile error. */
const Context = z.strictObject({
  name: maybe(text),
  account: maybe(text),
  homeRegion: maybe(text),
  regions: maybe(z.array(z.strictObject({ region: text, slot: z.number(), paused: maybe(z.boolean()) }))),
  cache: maybe(z.boolean()),
  cacheMaxGibibytes: maybe(z.number().check(z.nonnegative())),
  cacheTtlSeconds: maybe(z.number().check(z.nonnegative())),
  cacheAvailabilityZones: maybe(texts),
  redirectTtlSeconds: maybe(z.number().check(z.nonnegative())),
  rateLimit: maybe(
    z.union([z.literal(false), z.strictObject({ perMinute: maybe(z.number()), includeAdmins: maybe(z.boolean()) })]),
  ),
  allowedHosts: maybe(texts),
  deniedHosts: maybe(texts),
  corsOrigins: maybe(texts),
  console: maybe(z.boolean()),
  domain: maybe(
    z.strictObject({
      names: texts,
      hostedZones: maybe(z.array(z.strictObject({ hostedZoneId: text, zoneName: text }))),
      certificate: maybe(z.strictObject({ certificateArn: text })),
    }),
  ),
  redirects: maybe(z.strictObject({ root: maybe(text), unknown: maybe(text), gone: maybe(text) })),
  waf: maybe(
    z.union([z.boolean(), z.strictObject({ visitsPerFiveMinutes: maybe(z.number()), webAclArn: maybe(text) })]),
  ),
  analytics: maybe(z.union([z.boolean(), z.strictObject({ logRetentionDays: z.number().check(z.nonnegative()) })])),
  encryptionKeys: maybe(z.array(z.strictObject({ keyArn: text }))),
  monitoring: maybe(
    z.union([
      z.literal(false),
      z.strictObject({ topics: maybe(z.array(z.strictObject({ topicArn: text }))), emails: maybe(texts) }),
    ]),
  ),
  backup: maybe(
    z.union([
      z.literal(false),
      z.strictObject({
        retentionDays: maybe(z.number().check(z.nonnegative())),
        copyTo: maybe(z.strictObject({ backupVaultArn: text })),
      }),
    ]),
  ),
  existing: maybe(
    z.strictObject({
      linksTable: maybe(table),
      controlTable: maybe(table),
      adminKey: maybe(secret),
      codeKey: maybe(secret),
    }),
  ),
  trial: maybe(z.boolean()),
  permissionsBoundaryName: maybe(text),
  codes: maybe(
    z.strictObject({
      strategy: maybe(z.enum(STRATEGIES)),
      counterLength: maybe(z.number()),
      hashLength: maybe(z.number()),
      randomLength: maybe(z.number()),
      hmac: maybe(z.boolean()),
    }),
  ),
} satisfies Record<Exclude<keyof UrlShortenerProps, NotInJson>, unknown> & Record<string, unknown>);

const duration = (seconds?: number): Duration | undefined =>
  seconds === undefined ? undefined : Duration.seconds(seconds);

/** `cdk -c shortstack=...` hands the value over as text. */
function parsed(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    throw new InvalidProp('shortstack', value, 'give a JSON object, such as {"cache": false}');
  }
}

/** Reads the `shortstack` object of the CDK context. */
export function propsFromContext(value: unknown = {}): UrlShortenerProps {
  const result = Context.safeParse(parsed(value), { error: en().localeError, reportInput: true });
  if (!result.success) {
    const issue = result.error.issues[0] as z.core.$ZodIssue;
    const fix = `${issue.message}. The settings are listed in docs/props.md`;
    throw new InvalidProp(['shortstack', ...issue.path].join('.'), issue.input, fix);
  }
  const {
    cache = true,
    cacheMaxGibibytes,
    cacheTtlSeconds,
    cacheAvailabilityZones,
    redirectTtlSeconds,
    analytics,
    backup,
    permissionsBoundaryName,
    ...same
  } = result.data;
  const maxSize = cacheMaxGibibytes === undefined ? undefined : Size.gibibytes(cacheMaxGibibytes);
  return {
    ...same,
    cache: cache && { maxSize, ttl: duration(cacheTtlSeconds), availabilityZones: cacheAvailabilityZones },
    redirectTtl: duration(redirectTtlSeconds),
    analytics: typeof analytics === 'object' ? { logRetention: Duration.days(analytics.logRetentionDays) } : analytics,
    backup: backup && {
      copyTo: backup.copyTo,
      retention: backup.retentionDays === undefined ? undefined : Duration.days(backup.retentionDays),
    },
    permissionsBoundary:
      permissionsBoundaryName === undefined ? undefined : PermissionsBoundary.fromName(permissionsBoundaryName),
  };
}
