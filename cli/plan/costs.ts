import { ASSUMED, STACK } from './assumptions';
import { dollarsFor, type Usage } from './prices';
import type { Storage } from './storage';
import { clicksLoad, farShare, type Traffic, unitsPerEdgeRead } from './traffic';
import { MONTH_SECONDS, type Workload } from './workload';

const MIN_VALKEY_BYTES = 100 * 2 ** 20;
const LOG_MONTHS = 3;

/** An instance reads the admin key again after 30 s, and publishes its counts every 10 s. */
const SECRET_SECONDS = 30;
const METRIC_SECONDS = 10;

const monthly = (perSecond: number): number => perSecond * MONTH_SECONDS;

const gigabyteSeconds = (name: keyof typeof STACK.megabytes, load: number): number =>
  (monthly(load) * STACK.megabytes[name]) / 1024;

function lambda(name: keyof typeof STACK.megabytes, runs: number, ms: number): Usage {
  return { lambdaRequest: monthly(runs), lambdaTime: gigabyteSeconds(name, (runs * ms) / 1000) };
}

type Counts = Partial<Record<'once' | 'clicks' | 'eachRegion' | 'eachCache', number>>;

/** How many of something a deployment has. */
export function countOf({ once = 0, clicks = 0, eachRegion = 0, eachCache = 0 }: Counts, workload: Workload): number {
  return once + (workload.clicks ? clicks : 0) + workload.regions * (eachRegion + (workload.cache ? eachCache : 0));
}

function redirectCosts(workload: Workload, traffic: Traffic) {
  const { redirects, edgeRuns, readRuns, tableReads, creates, edits } = traffic;
  const { regions, cache, routing, waf } = workload;
  const requests = monthly(redirects + creates + edits);
  // With several regions, an edge function sends each API call to the nearest.
  const routed = regions > 1 ? creates + edits : 0;
  const valkeyBytes = regions * Math.max(MIN_VALKEY_BYTES, traffic.valkeyBytes);
  return {
    'CloudFront requests': dollarsFor({ cdnRequest: requests }),
    'CloudFront bytes': dollarsFor({ cdnByte: requests * ASSUMED.redirectBytes }),
    'Viewer function': routing ? dollarsFor({ viewerRun: monthly(redirects) }) : 0,
    WAF: waf ? dollarsFor({ wafRequest: requests, wafAcl: 1 }) : 0,
    'Lambda@Edge requests': dollarsFor({ edgeRequest: monthly(edgeRuns + routed) }),
    'Lambda@Edge time': dollarsFor({
      edgeTime: gigabyteSeconds('edge', (edgeRuns * traffic.edgeMs + routed * ASSUMED.edgeMs) / 1000),
    }),
    'Bytes between regions': dollarsFor({ regionByte: monthly(edgeRuns) * farShare(workload) * ASSUMED.lookUpBytes }),
    'Read service': dollarsFor(lambda('read', readRuns, traffic.readMs)),
    Valkey: cache
      ? dollarsFor({ valkeyUnit: monthly(readRuns + tableReads), valkeyByteHour: monthly(valkeyBytes) / 3600 })
      : 0,
    'Link reads': dollarsFor({ readUnit: monthly(tableReads) * (cache ? 0.5 : unitsPerEdgeRead(workload)) }),
  };
}

function linkCosts(workload: Workload, { creates, edits }: Traffic, storage: Storage) {
  const { regions } = workload;
  const writes = creates + edits;
  const polls = (countOf(STACK.polledQueues, workload) * ASSUMED.pollsPerMinute) / 60;
  return {
    'API Gateway and write service': dollarsFor({ apiRequest: monthly(writes) }, lambda('api', writes, ASSUMED.apiMs)),
    'Link writes, with indexes': dollarsFor({ writeUnit: monthly(writes) * (1 + STACK.indexes) * regions }),
    'Link storage, with indexes': dollarsFor({ tableByte: storage.replica * regions }),
    Backups: dollarsFor({ recoveryByte: storage.links * regions, backupByte: storage.links * STACK.backupsKept }),
    'Streams, queues and purges': dollarsFor(lambda('changes', writes * regions, ASSUMED.apiMs), {
      queueRequest: monthly(polls + 3 * edits * regions),
      invalidation: monthly(edits) * regions,
    }),
  };
}

function clickCosts(traffic: Traffic, storage: Storage) {
  const [files, updates] = [monthly(traffic.logFiles), monthly(traffic.statsUpdates)];
  return {
    'Clicks: log files': dollarsFor({
      logDelivery: storage.accessLogs,
      bucketByte: storage.accessLogs,
      bucketPut: files,
      bucketGet: files,
      queueRequest: 3 * files,
    }),
    'Clicks: function': dollarsFor({
      lambdaRequest: files,
      lambdaTime: gigabyteSeconds('clicks', clicksLoad(traffic)),
    }),
    'Clicks: reads and writes': dollarsFor({ readUnit: 2 * updates, writeUnit: updates * ASSUMED.statsWriteUnits }),
    'Clicks: a year of stats': dollarsFor({ tableByte: storage.stats, recoveryByte: storage.stats }),
  };
}

function upkeepCosts(workload: Workload, { creates, edits, readRuns, readMs, logFiles }: Traffic) {
  const { regions } = workload;
  const writes = creates + edits;
  // The edge and read functions are left out: at the level WARN, Lambda logs only their failed runs.
  const loggedRuns = writes * (1 + regions) + logFiles;
  const readInstances = regions + (ASSUMED.busiest * readRuns * readMs) / 1000;
  const lines = 2 * writes + logFiles + Math.min(readRuns, readInstances / METRIC_SECONDS);
  const logBytes = monthly(loggedRuns * ASSUMED.systemLogBytes + lines * ASSUMED.logLineBytes);
  return {
    'Function logs': dollarsFor({ logByte: logBytes, keptLogByte: logBytes * LOG_MONTHS }),
    'Metrics, alarms and dashboard': dollarsFor({
      metric: countOf(STACK.customMetrics, workload),
      alarmMetric: countOf(STACK.alarmMetrics, workload),
      dashboard: 1,
    }),
    Secrets: dollarsFor({
      secret: STACK.secrets * regions,
      secretRead: monthly(Math.min(writes, regions / SECRET_SECONDS)),
    }),
  };
}

/** Dollars a month, by line. */
export function costsOf(workload: Workload, traffic: Traffic, storage: Storage): Record<string, number> {
  return {
    ...redirectCosts(workload, traffic),
    ...linkCosts(workload, traffic, storage),
    ...clickCosts(traffic, storage),
    ...upkeepCosts(workload, traffic),
  };
}
