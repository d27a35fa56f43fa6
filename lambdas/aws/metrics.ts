import { MetricUnit, Metrics as Publisher } from '@aws-lambda-powertools/metrics';
import { METRIC_NAMESPACE, type MetricName } from '../../core/wiring/metrics';

const PUBLISH_EVERY_MS = 10_000;

/** Counts that leave through the log, in CloudWatch's embedded format, so that publishing needs no network. */
export class Metrics {
  private readonly publisher: Publisher;
  private readonly sums = new Map<MetricName, number>();
  private publishedAt = 0;

  constructor(deployment: string) {
    this.publisher = new Publisher({ namespace: METRIC_NAMESPACE, serviceName: deployment });
  }

  /** For frequent events, where a log line each would be a cost. An instance's last few may never be published. */
  add(name: MetricName, count = 1): void {
    this.sums.set(name, (this.sums.get(name) ?? 0) + count);
    if (Date.now() - this.publishedAt >= PUBLISH_EVERY_MS) this.publish();
  }

  /** For rare events, none of which may be missed. */
  report(name: MetricName, count = 1): void {
    this.add(name, count);
    if (this.sums.size > 0) this.publish();
  }

  private publish(): void {
    for (const [name, sum] of this.sums) this.publisher.addMetric(name, MetricUnit.Count, sum);
    this.publisher.publishStoredMetrics();
    this.sums.clear();
    this.publishedAt = Date.now();
  }
}
