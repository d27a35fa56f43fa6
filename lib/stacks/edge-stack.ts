import { CfnOutput, Stack } from 'aws-cdk-lib';
import type { Distribution } from 'aws-cdk-lib/aws-cloudfront';
import type { Dashboard } from 'aws-cdk-lib/aws-cloudwatch';
import type { Construct } from 'constructs';
import { holdersOf } from '../../core/regions/slots';
import type { Config } from '../config/config';
import { EDGE_REGION } from '../config/regions';
import { Arns } from '../constructs/arns';
import { logDelivery } from '../constructs/clicks/log-delivery';
import { edgeLogs } from '../constructs/edge-logs';
import { allowDecrypt } from '../constructs/encryption';
import { FrontDoor } from '../constructs/front-door';
import { Provision } from '../constructs/provision';
import { Purger } from '../constructs/purger';
import { Alarms } from '../monitoring/alarms';
import { dashboard } from '../monitoring/dashboard';
import { edgeWatches } from '../monitoring/edge-watches';
import type { RegionStack } from './region-stack';
import { stackProps } from './stack-props';

/** CloudFront, and what must live in us-east-1 for its sake. It is deployed last. */
export class EdgeStack extends Stack {
  readonly distribution: Distribution;
  /** The name that short URLs use. */
  readonly domainName: string;
  readonly purger: Purger;
  readonly alarms?: Alarms;
  readonly dashboard?: Dashboard;

  constructor(scope: Construct, id: string, config: Config, regions: readonly RegionStack[]) {
    super(scope, id, stackProps(config, 'edge', EDGE_REGION, 'CloudFront and the edge functions'));
    const eachRegion = <T>(pick: (stack: RegionStack) => T): Record<string, T> =>
      Object.fromEntries(regions.map((stack) => [stack.region, pick(stack)]));

    const frontDoor = new FrontDoor(
      this,
      'FrontDoor',
      config,
      eachRegion((stack) => stack.apiHost),
    );
    this.distribution = frontDoor.distribution;
    this.purger = new Purger(this, 'Purge', config, this.distribution);
    edgeLogs(this, 'EdgeLogs', config);
    if (config.analytics) logDelivery(this, 'AccessLogs', config, this.distribution);

    const { distributionId, distributionDomainName } = this.distribution;
    const ownNames = config.domain?.names.map(({ name }) => name) ?? [];
    this.domainName = ownNames[0] ?? distributionDomainName;
    this.recordDeployment(config, [...ownNames, distributionDomainName]);

    if (config.monitoring) {
      const edge = edgeWatches(config, distributionId);
      this.alarms = new Alarms(this, 'Alarms', config, edge, eachRegion((stack) => stack.alarms)[EDGE_REGION]);
      this.dashboard = dashboard(this, 'Dashboard', config, {
        distributionId,
        edgeFunctionName: frontDoor.redirectFunction.functionName,
        edge,
        regions: eachRegion((stack) => stack.alarms?.watches ?? []),
      });
    }

    new CfnOutput(this, 'ShortDomain', { value: this.domainName, description: 'Serves the links and the API' });
    if (ownNames.length > 0) {
      new CfnOutput(this, 'DistributionDomain', {
        value: distributionDomainName,
        description: 'What DNS must point at',
      });
    }
  }

  private recordDeployment(config: Config, domains: readonly string[]): void {
    const {
      names: { controlTable },
      regionMap,
    } = config;
    const origins = domains.map((domain) => `https://${domain}`);
    const record = new Provision(this, 'Deployment', {
      config,
      type: 'Custom::Deployment',
      input: { region: regionMap.home, controlTable, origins, holders: holdersOf(regionMap) },
    });
    // The record says that every function has this slot map, the edge function included.
    record.resource.node.addDependency(this.distribution);
    record.provider.allow(['dynamodb:PutItem'], [new Arns(this).table(controlTable, regionMap.home)]);
    allowDecrypt(record.provider, config, [regionMap.home]);
  }
}
