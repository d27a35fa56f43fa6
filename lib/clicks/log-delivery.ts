import { Stack } from 'aws-cdk-lib';
import type { IDistribution } from 'aws-cdk-lib/aws-cloudfront';
import { CfnDelivery, CfnDeliveryDestination, CfnDeliverySource } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { LOG_FIELDS, LOG_PREFIX } from '../../core/stats/access-log';
import type { Deployment } from '../deployment/deployment';
import { logBucketName } from './log-bucket';

/** CloudFront's standard logs, version 2. They are set up in us-east-1, wherever the bucket is. */
export function logDelivery(parent: Construct, id: string, deployment: Deployment, cdn: IDistribution): CfnDelivery {
  const scope = new Construct(parent, id);
  const name = `${deployment.names.deployment}-access-logs`;
  const source = new CfnDeliverySource(scope, 'Source', {
    name,
    logType: 'ACCESS_LOGS',
    resourceArn: cdn.distributionArn,
  });
  const destination = new CfnDeliveryDestination(scope, 'Destination', {
    name,
    outputFormat: 'json',
    // Without a prefix here, CloudFront puts one of its own before the suffix.
    destinationResourceArn: `arn:${Stack.of(scope).partition}:s3:::${logBucketName(scope, deployment)}/${LOG_PREFIX}`,
  });
  return new CfnDelivery(scope, 'Delivery', {
    deliverySourceName: source.ref,
    deliveryDestinationArn: destination.attrArn,
    recordFields: [...LOG_FIELDS],
    s3SuffixPath: '{yyyy}/{MM}/{dd}',
    s3EnableHiveCompatiblePath: false,
  });
}
