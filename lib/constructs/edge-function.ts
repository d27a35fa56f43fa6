import { AspectPriority, Aspects, Duration, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { CompositePrincipal, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { CfnFunction, CfnVersion } from 'aws-cdk-lib/aws-lambda';
import { LogGroup } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import type { Config } from '../config/config';
import { acknowledge } from './acknowledge';
import { Arns } from './arns';
import { BundledFunction, type BundleName, QUIET_RUNS } from './bundled-function';
import { stackSuffix } from './stack-suffix';

/**
 * Lambda refuses a new version of an unchanged function. Yet the version's logical id is a hash of the template's text,
 * which `account`, a tag or a feature flag changes too. So the id is made the function's description, which counts as a change.
 */
function describeByVersion(handler: BundledFunction): void {
  const resource = handler.node.defaultChild as CfnFunction;
  const version = handler.currentVersion.node.defaultChild as CfnVersion;
  const visit = (): void => {
    const id: string = Stack.of(handler).resolve(version.logicalId);
    version.overrideLogicalId(id);
    resource.description = id;
  };
  // After the aspects that change the function.
  Aspects.of(resource).add({ visit }, { priority: AspectPriority.READONLY });
}

/** A Lambda@Edge function: no environment, no arm64, and logs in whichever region it runs. */
export function edgeFunction(parent: Construct, id: string, { names }: Config, bundle: BundleName): BundledFunction {
  const scope = new Construct(parent, id);
  const role = new Role(scope, 'Role', {
    assumedBy: new CompositePrincipal(
      new ServicePrincipal('lambda.amazonaws.com'),
      new ServicePrincipal('edgelambda.amazonaws.com'),
    ),
  });
  // Replicas take hours to clear, and until then a delete fails. So the function outlives its place in the stack,
  // and its name must be free the next time. The router comes and goes with a second region, as its role does.
  const unique = bundle === 'router' ? role.roleId : stackSuffix();
  const handler = new BundledFunction(scope, 'Function', bundle, {
    functionName: `${names.deployment}-${unique}-${bundle}`,
    role,
    memorySize: 256,
    timeout: Duration.seconds(5),
    logGroup: LogGroup.fromLogGroupName(scope, 'Logs', names.edgeLogGroup),
    ...QUIET_RUNS,
    currentVersionOptions: { removalPolicy: RemovalPolicy.RETAIN },
  });
  handler.applyRemovalPolicy(RemovalPolicy.RETAIN);
  describeByVersion(handler);

  handler.allow(
    ['logs:CreateLogGroup', 'logs:CreateLogStream', 'logs:PutLogEvents'],
    [new Arns(scope).logGroup(names.edgeLogGroup, '*')],
  );
  acknowledge(
    role,
    'IAM5',
    'It logs to one group in every region where it runs, and metrics take a namespace, not a resource.',
  );
  return handler;
}
