import {
  Duration,
  type PermissionsBoundary,
  RemovalPolicy,
  Size,
  SizeRoundingBehavior,
  Stack,
  Stage,
  Token,
} from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import type { HostRules } from '../../core/links/hosts';
import { MAX_GENERATED_LENGTH, STRATEGIES } from '../../core/links/row';
import type { RegionMap } from '../../core/regions/slots';
import type { CodeSettings, RateLimitSettings } from '../../core/wiring/settings';
import type { ExistingResources, UrlShortenerProps } from '../props';
import { corsOriginsOf, hostRulesOf, rateLimitOf } from './abuse';
import { InvalidProp, seconds, wholeNumber } from './checks';
import { type DomainConfig, domainOf, type Redirects, redirectsOf } from './domain';
import { type Names, namesOf } from './names';
import { type Operations, operationsOf } from './operations';
import { regionMapOf } from './regions';
import { type Zones, zonesOf } from './zones';

const DAY_SECONDS = 86_400;

export interface CacheConfig {
  readonly maxGibibytes: number;
  readonly entrySeconds: number;
  readonly zones: Zones;
}

export interface AnalyticsConfig {
  readonly logRetentionDays: number;
}

/** The props, checked and with every default filled in. */
export interface Config extends Operations {
  readonly names: Names;
  readonly account?: string;
  readonly regionMap: RegionMap;
  /** The regions' names. */
  readonly regions: readonly string[];
  readonly cache?: CacheConfig;
  readonly analytics?: AnalyticsConfig;
  readonly redirectSeconds: number;
  readonly codes: CodeSettings;
  readonly rateLimit: RateLimitSettings | null;
  readonly hostRules?: HostRules;
  readonly corsOrigins: readonly string[];
  readonly console: boolean;
  readonly domain?: DomainConfig;
  readonly redirects: Redirects;
  readonly existing: ExistingResources;
  readonly permissionsBoundary?: PermissionsBoundary;
  readonly trial: boolean;
  /** For everything that holds data. */
  readonly removalPolicy: RemovalPolicy;
}

function cacheOf(
  { cache = true }: UrlShortenerProps,
  regions: readonly string[],
  { vpcs }: Operations,
): CacheConfig | undefined {
  if (cache === false) return undefined;
  const { maxSize = Size.gibibytes(5), ttl = Duration.hours(1), availabilityZones = [] } = cache === true ? {} : cache;
  const gibibytes = maxSize.toGibibytes({ rounding: SizeRoundingBehavior.NONE });
  return {
    maxGibibytes: wholeNumber('cache.maxSize, in GiB,', gibibytes, 1, 5000),
    entrySeconds: seconds('cache.ttl', ttl, 1, DAY_SECONDS),
    zones: zonesOf(availabilityZones, regions, Object.keys(vpcs)),
  };
}

function analyticsOf({ analytics = true }: UrlShortenerProps): AnalyticsConfig | undefined {
  if (analytics === false) return undefined;
  const { logRetention = Duration.days(30) } = analytics === true ? {} : analytics;
  const days = seconds('analytics.logRetention', logRetention, DAY_SECONDS, 3650 * DAY_SECONDS) / DAY_SECONDS;
  return { logRetentionDays: wholeNumber('analytics.logRetention, in days,', days, 1, 3650) };
}

function codesOf({ codes = {} }: UrlShortenerProps): CodeSettings {
  const { strategy = 'counter', counterLength = 6, hashLength = 8, randomLength = 10, hmac = false } = codes;
  if (!STRATEGIES.includes(strategy)) {
    throw new InvalidProp('codes.strategy', strategy, `choose one of ${STRATEGIES.join(', ')}`);
  }
  return {
    strategy,
    counterLength: wholeNumber('codes.counterLength', counterLength, 4, 12),
    hashLength: wholeNumber('codes.hashLength', hashLength, 1, MAX_GENERATED_LENGTH),
    randomLength: wholeNumber('codes.randomLength', randomLength, 1, MAX_GENERATED_LENGTH),
    hmac,
  };
}

export function configOf(scope: Construct, props: UrlShortenerProps): Config {
  const stage = Stage.of(scope);
  const outer = scope.node.scopes.findLast((each) => Stack.isStack(each) || Stage.isStage(each));
  if (Stack.isStack(outer)) {
    throw new InvalidProp(
      'The scope',
      outer.node.path,
      'UrlShortener makes stacks of its own, so give it the App or a Stage',
    );
  }
  const account = props.account ?? stage?.account;
  if (account !== undefined && !Token.isUnresolved(account) && !/^\d{12}$/.test(account)) {
    throw new InvalidProp('account', account, "give the account's 12 digits");
  }
  const regionMap = regionMapOf(props, stage?.region);
  const regions = regionMap.regions.map(({ region }) => region);
  const domain = domainOf(props);
  const { existing = {}, permissionsBoundary, trial = false } = props;
  const operations = operationsOf(props, regions);
  return {
    ...operations,
    names: namesOf(props, scope.node.path),
    account,
    regionMap,
    regions,
    cache: cacheOf(props, regions, operations),
    analytics: analyticsOf(props),
    redirectSeconds: seconds('redirectTtl', props.redirectTtl ?? Duration.hours(1), 0, DAY_SECONDS),
    codes: codesOf(props),
    rateLimit: rateLimitOf(props),
    hostRules: hostRulesOf(props),
    corsOrigins: corsOriginsOf(props),
    console: props.console ?? true,
    domain,
    redirects: redirectsOf(props, domain),
    existing,
    permissionsBoundary,
    trial,
    // What a failed first deploy made is removed, or its names would block the next try.
    removalPolicy: trial ? RemovalPolicy.DESTROY : RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
  };
}
