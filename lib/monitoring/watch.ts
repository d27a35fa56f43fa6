import { Duration } from 'aws-cdk-lib';
import { type IMetric, MathExpression, Metric } from 'aws-cdk-lib/aws-cloudwatch';
import { METRIC_DIMENSION, METRIC_NAMESPACE, type MetricName } from '../../core/wiring/metrics';

const period = Duration.minutes(5);

/** One thing to keep an eye on. It becomes an alarm and a graph. */
export interface Watch {
  /** Ends the alarm's name. */
  readonly name: string;
  readonly title: string;
  /** The anchor of its section in docs/runbook.md. */
  readonly runbook: string;
  readonly metric: IMetric;
  /** The alarm goes off above this. */
  readonly above: number;
  /** For how many periods of five minutes in a row. */
  readonly periods: number;
}

export function aws(
  service: string,
  metricName: string,
  dimensionsMap: Record<string, string>,
  statistic = 'Sum',
): Metric {
  return new Metric({ namespace: `AWS/${service}`, metricName, dimensionsMap, statistic, period });
}

export function ours(metricName: MetricName, deployment: string): Metric {
  const dimensionsMap = { [METRIC_DIMENSION]: deployment };
  return new Metric({ namespace: METRIC_NAMESPACE, metricName, dimensionsMap, statistic: 'Sum', period });
}

export function math(expression: string, usingMetrics: Record<string, IMetric>): IMetric {
  return new MathExpression({ expression, usingMetrics, period });
}

export function total(metrics: IMetric[]): IMetric {
  const named = Object.fromEntries(metrics.map((metric, index) => [`m${index}`, metric]));
  return math(`SUM([${Object.keys(named).join(',')}])`, named);
}

export function queueAge(QueueName: string): Metric {
  return aws('SQS', 'ApproximateAgeOfOldestMessage', { QueueName }, 'Maximum');
}

export function deadLetters(name: string, QueueName: string): Watch {
  const metric = aws('SQS', 'ApproximateNumberOfMessagesVisible', { QueueName }, 'Maximum');
  return { name, title: 'Dead letters', runbook: 'dead-letters', metric, above: 0, periods: 1 };
}
