import { Duration, Stack } from 'aws-cdk-lib';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { BlockPublicAccess, Bucket, BucketEncryption, type CfnBucket } from 'aws-cdk-lib/aws-s3';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { LOG_PREFIX } from '../../../core/stats/access-log';
import type { Config } from '../../config/config';
import { EDGE_REGION } from '../../config/regions';
import { acknowledge } from '../acknowledge';

/** Bucket names are shared by all accounts, and the edge stack must know this one without a reference. */
export function logBucketName(scope: Construct, { names, regionMap }: Config): string {
  return `${names.deployment}-logs-${Stack.of(scope).account}-${regionMap.home}`;
}

/** Takes CloudFront's access logs, and tells a queue of each file. */
export function logBucket(scope: Construct, config: Config, retentionDays: number, arrivals: IQueue): Bucket {
  const { account, partition } = Stack.of(scope);
  const bucketName = logBucketName(scope, config);
  const bucket = new Bucket(scope, 'Logs', {
    bucketName,
    blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
    encryption: BucketEncryption.S3_MANAGED,
    enforceSSL: true,
    lifecycleRules: [
      { expiration: Duration.days(retentionDays), abortIncompleteMultipartUploadAfter: Duration.days(1) },
    ],
    removalPolicy: config.removalPolicy,
    autoDeleteObjects: config.trial,
  });
  acknowledge(bucket, 'S1', 'It holds only logs. CloudTrail data events can record who reads them.');

  const allow = (service: string, action: string, resource: string, sourceArn: string) =>
    new PolicyStatement({
      principals: [new ServicePrincipal(`${service}.amazonaws.com`)],
      actions: [action],
      resources: [resource],
      conditions: { StringEquals: { 'aws:SourceAccount': account }, ArnLike: { 'aws:SourceArn': sourceArn } },
    });
  const deliverySources = `arn:${partition}:logs:${EDGE_REGION}:${account}:delivery-source:*`;
  bucket.addToResourcePolicy(allow('delivery.logs', 's3:PutObject', bucket.arnForObjects('*'), deliverySources));

  // S3 tries the queue while the bucket is made, so the policy comes first and cannot refer to the bucket.
  const { policyDependable } = arrivals.addToResourcePolicy(
    allow('s3', 'sqs:SendMessage', arrivals.queueArn, `arn:${partition}:s3:::${bucketName}`),
  );
  const resource = bucket.node.defaultChild as CfnBucket;
  if (policyDependable) resource.node.addDependency(policyDependable);
  // `addEventNotification` would bring a Python function that may configure every bucket.
  const filter = { s3Key: { rules: [{ name: 'prefix', value: `${LOG_PREFIX}/` }] } };
  resource.notificationConfiguration = {
    queueConfigurations: [{ event: 's3:ObjectCreated:*', queue: arrivals.queueArn, filter }],
  };
  return bucket;
}
