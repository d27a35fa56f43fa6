import { Lazy, Stack, TagManager } from 'aws-cdk-lib';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import { RegionInfo } from 'aws-cdk-lib/region-info';
import type { Construct } from 'constructs';
import { acknowledge } from '../acknowledge';
import { Arns } from '../deployment/arns';
import type { Deployment } from '../deployment/deployment';
import { Provision } from '../functions/provision';

/** Every region that is enabled by default, and the one opt-in region with a regional edge cache. */
export const EDGE_LOG_REGIONS = RegionInfo.regions
  .filter(({ name, partition, isOptInRegion }) => partition === 'aws' && (!isOptInRegion || name === 'me-central-1'))
  .map(({ name }) => name);

/** Makes the edge functions' log group, with an expiry, in each region where they may run. */
export function edgeLogs(scope: Construct, id: string, deployment: Deployment): Construct {
  const logGroupName = deployment.names.edgeLogGroup;
  // CloudFormation does not know these groups, so they copy the tags that reach the function which makes them.
  // They outlive the stacks, so one more tag says whose they are.
  const own = { 'shortstack:deployment': deployment.names.deployment };
  const tags = Lazy.any({
    produce: () => ({ ...own, ...TagManager.of(logs.provider.node.defaultChild)?.tagValues() }),
  });
  const logs: Provision<'Custom::EdgeLogs'> = new Provision(scope, id, {
    deployment,
    type: 'Custom::EdgeLogs',
    input: {
      account: Stack.of(scope).account,
      regions: EDGE_LOG_REGIONS,
      logGroupName,
      retentionInDays: RetentionDays.ONE_MONTH,
      tags: tags as unknown as Record<string, string>,
    },
  });
  const arn = new Arns(scope).logGroup(logGroupName, '*');
  logs.provider.allow(['logs:CreateLogGroup', 'logs:PutRetentionPolicy'], [arn]);
  // Tagging names a group without the wildcard for its streams.
  logs.provider.allow(['logs:TagResource'], [arn.replace(/:\*$/, '')]);
  acknowledge(logs, 'IAM5', 'It prepares one log group, by name, in every region.');
  return logs;
}
