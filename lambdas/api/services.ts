import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { KeyRow } from '../../core/access/key';
import { Problem } from '../../core/api/problem';
import type { HostRules } from '../../core/links/hosts';
import type { TargetPolicy } from '../../core/links/target';
import { type ApiSettings, HOST_RULES_FILE } from '../../core/wiring/settings';
import { Metrics } from '../aws/metrics';
import { readSecret } from '../aws/secrets';
import { AllowanceStore } from '../stores/allowance';
import { CounterStore } from '../stores/counter';
import { DeploymentStore } from '../stores/deployment';
import { IdempotencyStore } from '../stores/idempotency';
import { KeyStore } from '../stores/keys';
import { LinkList } from '../stores/link-list';
import { LinkStore } from '../stores/links';
import { StatsStore } from '../stores/stats';
import { RateLimiter } from './access/rate-limiter';
import { Leases } from './codes/lease';

/** A revoked or rotated key must stop working within a minute. */
const KEY_MS = 30_000;
const SETTING_MS = 300_000;

/** What an instance keeps between requests. */
export interface Services {
  readonly settings: ApiSettings;
  readonly slot: number;
  readonly links: LinkStore;
  readonly linkList: LinkList;
  readonly leases: Leases;
  readonly keys: KeyStore;
  readonly issuedKeys: LRUCache<string, KeyRow>;
  readonly idempotency: IdempotencyStore;
  readonly rateLimiter: RateLimiter;
  readonly metrics: Metrics;
  /** Absent where clicks are not counted. */
  readonly stats?: StatsStore;
  adminKey(): Promise<string>;
  codeSecret(): Promise<string>;
  /** Where links are served. The first is the one that short URLs use. */
  origins(): Promise<readonly string[]>;
  targetPolicy(): Promise<TargetPolicy>;
}

/** Keeps what `load` gives, but neither a failure nor an absence. Only the wall clock is sure to run during a freeze. */
function cached<T extends NonNullable<unknown>>(
  max: number,
  ttl: number,
  load: (key: string) => Promise<T | undefined>,
) {
  const fetchMethod = (key: string) => load(key);
  return new LRUCache<string, T>({ max, ttl, ttlResolution: 0, perf: Date, ignoreFetchAbort: true, fetchMethod });
}

/** A cache of one thing. A `ttl` of 0 keeps it for good. */
function remember<T extends NonNullable<unknown>>(ttl: number, load: () => Promise<T>): () => Promise<T> {
  const cache = cached(1, ttl, load);
  return () => cache.forceFetch('');
}

export function servicesFor(settings: ApiSettings): Services {
  const { region, regionMap, linksTable, controlTable, stateTable } = settings;
  const slot = regionMap.regions.find((each) => each.region === region)?.slot;
  if (slot === undefined) throw new Error(`The region map has no slot for ${region}.`);
  const regions = regionMap.regions.map((each) => each.region);
  const keys = new KeyStore(controlTable, region, regions);
  const hostRules: HostRules = settings.hasHostRules
    ? JSON.parse(readFileSync(join(__dirname, HOST_RULES_FILE), 'utf8'))
    : {};
  const origins = remember(SETTING_MS, async () => {
    const deployment = await new DeploymentStore(controlTable, region).get();
    if (!deployment) throw new Problem('unavailable', 'The edge stack has not finished its first deploy.');
    return deployment.origins;
  });

  return {
    settings,
    slot,
    links: new LinkStore(linksTable, regionMap),
    linkList: new LinkList(linksTable, region),
    leases: new Leases(new CounterStore(stateTable, region, slot)),
    keys,
    issuedKeys: cached(1000, KEY_MS, (id) => keys.get(id)),
    idempotency: new IdempotencyStore(stateTable, region),
    rateLimiter: new RateLimiter(new AllowanceStore(stateTable, region), settings.rateLimit),
    metrics: new Metrics(settings.deployment),
    stats: settings.statsTable === null ? undefined : new StatsStore(settings.statsTable, regionMap.home),
    adminKey: remember(KEY_MS, () => readSecret(settings.adminKeySecret, region)),
    codeSecret: remember(0, () => readSecret(settings.codeSecret, region)),
    origins,
    targetPolicy: async () => ({ origins: await origins(), hostRules }),
  };
}
