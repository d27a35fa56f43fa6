import type { Deployment } from '../deployment/deployment';
import { aws, math, ours, type Watch, watch } from '../monitoring/watch';

export function apiWatches({ names }: Deployment, ApiId: string): Watch[] {
  const counts = { errors: aws('ApiGateway', '5xx', { ApiId }), calls: aws('ApiGateway', 'Count', { ApiId }) };
  // Fewer than five errors count as none, or one failure among a handful of calls would raise the alarm.
  const errorRate = math('IF(errors >= 5, 100 * errors / calls, 0)', counts);
  const latency = aws('ApiGateway', 'Latency', { ApiId }, 'p90');
  return [
    watch('api-5xx', 'API 5xx, %', errorRate, { above: 1, runbook: 'api-errors' }),
    watch('api-latency', 'API latency, p90 in ms', latency, { above: 2000, periods: 3 }),
    watch('collisions', 'Collision retries', ours('CodeCollisions', names.deployment), { above: 100, periods: 2 }),
  ];
}
