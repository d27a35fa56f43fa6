import { CfnOutput, Stack } from 'aws-cdk-lib';
import {
  AttributeType,
  type ITableV2,
  ProjectionType,
  StreamViewType,
  TableEncryptionV2,
  type TablePropsV2,
  TableV2,
} from 'aws-cdk-lib/aws-dynamodb';
import { type ISecret, Secret } from 'aws-cdk-lib/aws-secretsmanager';
import type { Construct } from 'constructs';
import { holdersOf, type RegionSlot } from '../../core/regions/slots';
import { LIST_INDEXES } from '../../core/wiring/indexes';
import type { Config } from '../config/config';
import { acknowledge } from '../constructs/acknowledge';
import { Arns } from '../constructs/arns';
import { Backups } from '../constructs/backups';
import { ClickCounter } from '../constructs/clicks/click-counter';
import { allowDecrypt, keyIn } from '../constructs/encryption';
import { Provision } from '../constructs/provision';
import { stackProps } from './stack-props';

const text = (name: string) => ({ name, type: AttributeType.STRING });

const INDEXES = Object.values(LIST_INDEXES).map(({ name, partitionKey, sortKey }) => ({
  indexName: name,
  partitionKey: text(partitionKey),
  sortKey: text(sortKey),
  projectionType: ProjectionType.KEYS_ONLY,
}));

/** Everything that is shared by all regions and must never be lost. */
export class DataStack extends Stack {
  readonly linksTable: ITableV2;
  /** Hashed API keys, and what the last deploy recorded. */
  readonly controlTable: ITableV2;
  readonly adminKey: ISecret;
  readonly backups?: Backups;
  readonly clicks?: ClickCounter;

  constructor(
    scope: Construct,
    id: string,
    private readonly config: Config,
  ) {
    super(scope, id, stackProps(config, 'data', config.regionMap.home, 'the links, their stats and the secrets'));
    const { names, existing, backup } = config;

    this.adminKey = existing.adminKey
      ? Secret.fromSecretNameV2(this, 'AdminKey', names.adminKeySecret)
      : this.secret('AdminKey', names.adminKeySecret, 'The bearer key with every scope', 'would lock out its holders');
    if (!existing.codeKey) {
      this.secret(
        'CodeKey',
        names.codeSecret,
        'Shuffles the codes. Do not change it',
        'would change which code a URL gets',
      );
    }
    this.slotGuard();
    if (config.analytics) this.clicks = new ClickCounter(this, 'Clicks', config, config.analytics);
    if (backup) this.backups = new Backups(this, 'Backups', config, backup);

    // A protected table cannot be rolled back, so the tables come last, when little else is left to fail.
    // Coming after the guard also keeps a refused deploy from removing a replica.
    const encryptionKey = keyIn(this, config);
    const earlier = this.node.children;
    const globalIndexes = Object.values(LIST_INDEXES).map(({ name }) => name);
    this.controlTable = existing.controlTable
      ? TableV2.fromTableAttributes(this, 'Control', { tableName: names.controlTable, encryptionKey })
      : this.table('Control', { tableName: names.controlTable, partitionKey: text('kind'), sortKey: text('id') });
    this.linksTable = existing.linksTable
      ? TableV2.fromTableAttributes(this, 'Links', { tableName: names.linksTable, globalIndexes, encryptionKey })
      : this.table('Links', {
          tableName: names.linksTable,
          partitionKey: text('short_code'),
          globalSecondaryIndexes: INDEXES,
        });
    for (const table of [this.controlTable, this.linksTable]) table.node.addDependency(...earlier);

    new CfnOutput(this, 'AdminKeySecret', {
      value: names.adminKeySecret,
      description: `The secret in ${this.region} that holds the admin key`,
    });
  }

  private get otherRegions(): RegionSlot[] {
    return this.config.regionMap.regions.filter(({ region }) => region !== this.region);
  }

  private slotGuard(): void {
    const { linksTable, controlTable } = this.config.names;
    const guard = new Provision(this, 'Slots', {
      config: this.config,
      type: 'Custom::Slots',
      input: { region: this.region, linksTable, controlTable, holders: holdersOf(this.config.regionMap) },
    });
    const arns = new Arns(this);
    guard.provider.allow(['dynamodb:DescribeTable'], [arns.table(linksTable)]);
    guard.provider.allow(['dynamodb:GetItem'], [arns.table(controlTable)]);
    allowDecrypt(guard.provider, this.config, [this.region]);
  }

  private secret(id: string, secretName: string, description: string, rotationHarm: string): Secret {
    const secret = new Secret(this, id, {
      secretName,
      description,
      // Any change to these options would make CloudFormation generate a new value.
      generateSecretString: { passwordLength: 43, excludePunctuation: true },
      encryptionKey: keyIn(this, this.config),
      replicaRegions: this.otherRegions.map(({ region }) => ({
        region,
        encryptionKey: keyIn(this, this.config, region),
      })),
      removalPolicy: this.config.removalPolicy,
    });
    acknowledge(secret, 'SMG4', `A scheduled rotation ${rotationHarm}.`);
    return secret;
  }

  private table(id: string, props: TablePropsV2): TableV2 {
    const { trial, keys, removalPolicy } = this.config;
    const key = keyIn(this, this.config);
    const replicaKeys = Object.fromEntries(this.otherRegions.map(({ region }) => [region, keys[region]?.keyArn ?? '']));
    return new TableV2(this, id, {
      ...props,
      // Replication needs this stream. Having it from the start lets a second region join without another change.
      dynamoStream: StreamViewType.NEW_AND_OLD_IMAGES,
      // A region is paused before it is removed, and a protected replica could not be.
      replicas: this.otherRegions.map(({ region, paused }) => ({ region, deletionProtection: !trial && !paused })),
      encryption: key && TableEncryptionV2.customerManagedKey(key, replicaKeys),
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: !trial },
      deletionProtection: !trial,
      removalPolicy,
    });
  }
}
