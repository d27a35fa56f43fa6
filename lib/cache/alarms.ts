import type { Deployment } from '../deployment/deployment';
import { math, ours, type Watch, watch } from '../monitoring/watch';

export function cacheWatches({ names: { deployment } }: Deployment): Watch[] {
  const counts = { hits: ours('CacheHits', deployment), misses: ours('CacheMisses', deployment) };
  const missRate = math('IF(misses >= 1000, 100 * misses / (FILL(hits, 0) + misses), 0)', counts);
  return [
    watch('cache-errors', 'Valkey errors', ours('CacheErrors', deployment), { above: 9, periods: 2 }),
    watch('cache-hit-rate', 'Valkey misses, %', missRate, { above: 95, periods: 12 }),
  ];
}
