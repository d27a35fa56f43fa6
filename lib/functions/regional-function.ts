import type { Duration } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import type { Deployment } from '../deployment/deployment';
import { BundledFunction, type BundledFunctionOptions, type BundleName } from './bundled-function';

export interface RegionalFunctionProps extends BundledFunctionOptions {
  readonly deployment: Deployment;
  readonly bundle: BundleName;
  readonly timeout: Duration;
}

export function logGroup(scope: Construct, id: string, { removalPolicy }: Deployment, logGroupName?: string): LogGroup {
  return new LogGroup(scope, id, { logGroupName, retention: RetentionDays.THREE_MONTHS, removalPolicy });
}

/** One of our functions, with a log group that expires and a role that starts with nothing but writing to it. */
export function regionalFunction(parent: Construct, id: string, props: RegionalFunctionProps): BundledFunction {
  const { deployment, bundle, ...options } = props;
  const scope = new Construct(parent, id);
  const logs = logGroup(scope, 'Logs', deployment);
  const handler = new BundledFunction(scope, 'Function', bundle, {
    functionName: `${deployment.names.deployment}-${bundle}`,
    architecture: Architecture.ARM_64,
    memorySize: 512,
    role: new Role(scope, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') }),
    logGroup: logs,
    ...options,
  });
  handler.allow(['logs:CreateLogStream', 'logs:PutLogEvents'], [logs.logGroupArn]);
  return handler;
}
