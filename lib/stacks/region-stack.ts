import { CfnOutput, Fn, Stack } from 'aws-cdk-lib';
import { AttributeType, BillingMode, Table } from 'aws-cdk-lib/aws-dynamodb';
import type { Construct } from 'constructs';
import type { Config } from '../config/config';
import { acknowledge } from '../constructs/acknowledge';
import { ChangeFollower } from '../constructs/change-follower';
import { keyIn } from '../constructs/encryption';
import { isolatedVpc } from '../constructs/network';
import { ReadService } from '../constructs/read-service';
import { WriteService } from '../constructs/write-service';
import { Alarms } from '../monitoring/alarms';
import { regionWatches } from '../monitoring/region-watches';
import { stackProps } from './stack-props';

/** What each region runs for itself. */
export class RegionStack extends Stack {
  /** Counters, rate limits and idempotency records, none of which may be replicated. */
  readonly stateTable: Table;
  readonly writeService: WriteService;
  readonly readService?: ReadService;
  readonly changes: ChangeFollower;
  readonly alarms?: Alarms;

  constructor(scope: Construct, id: string, config: Config, region: string) {
    super(scope, id, stackProps(config, region, region, `the services in ${region}`));

    this.stateTable = new Table(this, 'State', {
      tableName: config.names.stateTable,
      partitionKey: { name: 'id', type: AttributeType.STRING },
      billingMode: BillingMode.PAY_PER_REQUEST,
      encryptionKey: keyIn(this, config),
      timeToLiveAttribute: 'expires',
      removalPolicy: config.removalPolicy,
    });
    acknowledge(this.stateTable, 'DDB3', 'An earlier state is of no use: a counter must never go back.');

    this.writeService = new WriteService(this, 'Write', config, this.stateTable);
    if (config.cache) {
      const vpc = config.vpcs[region] ?? isolatedVpc(this, 'Vpc', config.cache.zones[region]);
      this.readService = new ReadService(this, 'Read', config, config.cache, vpc);
    }
    this.changes = new ChangeFollower(this, 'Changes', config, this.readService?.function);
    if (config.monitoring) {
      this.alarms = new Alarms(this, 'Alarms', config, regionWatches(config, region, this.writeService.api.apiId));
    }

    new CfnOutput(this, 'ApiEndpoint', {
      value: this.writeService.api.apiEndpoint,
      description: "This region's own API, which does not pass through CloudFront",
    });
  }

  /** The default looks the zones up, which needs credentials at synthesis as soon as the account is known. */
  override get availabilityZones(): string[] {
    return [Fn.select(0, Fn.getAzs()), Fn.select(1, Fn.getAzs())];
  }

  get apiHost(): string {
    return `${this.writeService.api.apiId}.execute-api.${this.region}.amazonaws.com`;
  }
}
