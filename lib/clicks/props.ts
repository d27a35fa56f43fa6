import { Duration } from 'aws-cdk-lib';
import { wholeDays } from '../checks';

export interface AnalyticsOptions {
  /**
   * How long the raw access logs are kept, in whole days. The counts are kept as long as their link.
   * @default - 30 days
   */
  readonly logRetention?: Duration;
}

export interface AnalyticsProps {
  /**
   * Click counts from CloudFront's access logs, and an Athena table over those logs. `false` logs and counts nothing.
   * @default true
   */
  readonly analytics?: boolean | AnalyticsOptions;
}

export type AnalyticsConfig = NonNullable<ReturnType<typeof analyticsOf>>;

export function analyticsOf({ analytics = true }: AnalyticsProps) {
  if (analytics === false) return undefined;
  const { logRetention = Duration.days(30) } = analytics === true ? {} : analytics;
  return { logRetentionDays: wholeDays('analytics.logRetention', logRetention, 3650) };
}
