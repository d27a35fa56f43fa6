import { Arn, ArnFormat } from 'aws-cdk-lib';
import type { IMetric } from 'aws-cdk-lib/aws-cloudwatch';
import { LIST_INDEXES } from '../../core/wiring/indexes';
import type { Config } from '../config/config';
import { aws, deadLetters, math, ours, queueAge, total, type Watch } from './watch';

function apiWatches({ names }: Config, ApiId: string): Watch[] {
  const counts = { errors: aws('ApiGateway', '5xx', { ApiId }), calls: aws('ApiGateway', 'Count', { ApiId }) };
  // One failure among a handful of calls is no rate.
  const errorRate = math('IF(errors >= 5, 100 * errors / calls, 0)', counts);
  const latency = aws('ApiGateway', 'Latency', { ApiId }, 'p90');
  const collisions = ours('CodeCollisions', names.deployment);
  return [
    { name: 'api-5xx', title: 'API 5xx, %', runbook: 'api-errors', metric: errorRate, above: 1, periods: 1 },
    {
      name: 'api-latency',
      title: 'API latency, p90 in ms',
      runbook: 'api-latency',
      metric: latency,
      above: 2000,
      periods: 3,
    },
    {
      name: 'collisions',
      title: 'Collision retries',
      runbook: 'collisions',
      metric: collisions,
      above: 100,
      periods: 2,
    },
  ];
}

function functionWatches({ names, cache }: Config): Watch[] {
  const functions = ['api', 'changes', ...(cache ? ['read'] : [])].map((part) => `${names.deployment}-${part}`);
  const sum = (metric: string) => total(functions.map((FunctionName) => aws('Lambda', metric, { FunctionName })));
  return [
    {
      name: 'function-errors',
      title: 'Function errors',
      runbook: 'function-errors',
      metric: sum('Errors'),
      above: 4,
      periods: 1,
    },
    {
      name: 'function-throttles',
      title: 'Function throttles',
      runbook: 'function-throttles',
      metric: sum('Throttles'),
      above: 0,
      periods: 1,
    },
  ];
}

/** Of up to five tables and indexes, since an alarm reads ten metrics at most. */
function throttlesOf(parts: Record<string, string>[]): IMetric {
  const events = parts.flatMap((part) =>
    ['Read', 'Write'].map((kind) => aws('DynamoDB', `${kind}ThrottleEvents`, part)),
  );
  return total(events);
}

function tableWatches({ names, regionMap }: Config, region: string): Watch[] {
  const TableName = names.linksTable;
  const parts: Record<string, string>[] = [
    ...[TableName, names.controlTable, names.stateTable].map((table) => ({ TableName: table })),
    ...Object.values(LIST_INDEXES).map(({ name }) => ({ TableName, GlobalSecondaryIndexName: name })),
  ];
  const others = regionMap.regions.filter((each) => each.region !== region);
  return [
    {
      name: 'table-throttles',
      title: 'Table throttles',
      runbook: 'table-throttles',
      metric: throttlesOf(parts),
      above: 0,
      periods: 2,
    },
    ...others.map(({ region: ReceivingRegion }) => ({
      name: `replication-to-${ReceivingRegion}`,
      title: `Replication lag to ${ReceivingRegion}, ms`,
      runbook: 'replication-lag',
      metric: aws('DynamoDB', 'ReplicationLatency', { TableName, ReceivingRegion }, 'Average'),
      above: 20_000,
      periods: 1,
    })),
  ];
}

function changeWatches({ names }: Config): Watch[] {
  const behind = aws('Lambda', 'IteratorAge', { FunctionName: `${names.deployment}-changes` }, 'Maximum');
  // Not the oldest message's age: SQS leaves out of that a message which has been received three times.
  const retries = aws('SQS', 'NumberOfMessagesReceived', { QueueName: names.retryQueue });
  return [
    { name: 'stream-lag', title: 'Stream lag, ms', runbook: 'stale-caches', metric: behind, above: 20_000, periods: 1 },
    {
      name: 'change-retries',
      title: 'Retries of changes',
      runbook: 'stale-caches',
      metric: retries,
      above: 3,
      periods: 1,
    },
    deadLetters('dead-letters', names.changesDeadLetters),
  ];
}

function cacheWatches({ names: { deployment } }: Config): Watch[] {
  const counts = { hits: ours('CacheHits', deployment), misses: ours('CacheMisses', deployment) };
  const missRate = math('IF(misses >= 1000, 100 * misses / (FILL(hits, 0) + misses), 0)', counts);
  const errors = ours('CacheErrors', deployment);
  return [
    { name: 'cache-errors', title: 'Valkey errors', runbook: 'cache-errors', metric: errors, above: 9, periods: 2 },
    {
      name: 'cache-hit-rate',
      title: 'Valkey misses, %',
      runbook: 'cache-hit-rate',
      metric: missRate,
      above: 95,
      periods: 12,
    },
  ];
}

function clickWatches({ names }: Config): Watch[] {
  const runbook = 'click-counts';
  const [waiting, skipped] = [queueAge(names.clicksQueue), ours('BadLogLines', names.deployment)];
  const throttles = throttlesOf([{ TableName: names.statsTable }]);
  return [
    { name: 'stats-throttles', title: 'Stats table throttles', runbook, metric: throttles, above: 0, periods: 2 },
    { name: 'clicks-lag', title: 'Oldest uncounted log file, s', runbook, metric: waiting, above: 3600, periods: 1 },
    { name: 'bad-log-lines', title: 'Skipped log lines', runbook, metric: skipped, above: 100, periods: 1 },
    { ...deadLetters('clicks-dead-letters', names.clicksDeadLetters), title: 'Log files given up on', runbook },
  ];
}

function backupWatch({ names, backup }: Config): Watch {
  const jobs = (name: string, BackupVaultName: string) => aws('Backup', `NumberOf${name}`, { BackupVaultName });
  // A copy is counted under the name of the vault that receives it.
  const copyVault = backup?.copyToArn && Arn.split(backup.copyToArn, ArnFormat.COLON_RESOURCE_NAME).resourceName;
  const metric = total([
    jobs('BackupJobsFailed', names.backupVault),
    jobs('BackupJobsExpired', names.backupVault),
    ...(copyVault ? [jobs('CopyJobsFailed', copyVault)] : []),
  ]);
  return { name: 'backups', title: 'Failed backups', runbook: 'failed-backups', metric, above: 0, periods: 1 };
}

export function regionWatches(config: Config, region: string, apiId: string): Watch[] {
  return [
    ...apiWatches(config, apiId),
    ...functionWatches(config),
    ...tableWatches(config, region),
    ...changeWatches(config),
    ...(config.cache ? cacheWatches(config) : []),
    ...(config.analytics && region === config.regionMap.home ? clickWatches(config) : []),
    ...(config.backup && region === config.regionMap.home ? [backupWatch(config)] : []),
  ];
}
