import type { StackProps } from 'aws-cdk-lib';
import type { Deployment } from '../deployment/deployment';

/** Stacks are named from the deployment, like everything else that must be unique in an account. */
export function stackProps(
  { names, account, permissionsBoundary }: Deployment,
  part: string,
  region: string,
  holds: string,
): StackProps {
  return {
    stackName: `${names.deployment}-${part}`,
    // `shortstack dev` finds the stacks by this.
    description: `Shortstack: ${holds}`,
    env: { account, region },
    permissionsBoundary,
  };
}
