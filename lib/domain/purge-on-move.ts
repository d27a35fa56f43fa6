import type { IDistribution } from 'aws-cdk-lib/aws-cloudfront';
import type { Construct } from 'constructs';
import type { Namespace } from '../../core/links/namespaces';
import type { Deployment } from '../deployment/deployment';
import { Provision } from '../functions/provision';

/** CloudFront keeps a redirect under its host, so a name that moves to another namespace would keep its old links. */
export function purgeOnMove(
  scope: Construct,
  id: string,
  deployment: Deployment,
  { distributionId, distributionArn }: IDistribution,
  namespaces: readonly Namespace[],
): Construct {
  const cause = namespaces.flatMap((namespace) => namespace.names.map((name) => `${name} ${namespace.id}`)).sort();
  const input = { distributionId, cause };
  const { provider, resource } = new Provision(scope, id, { deployment, type: 'Custom::Purge', input });
  provider.allow(['cloudfront:CreateInvalidation'], [distributionArn]);
  return resource;
}
