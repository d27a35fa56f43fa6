import { BackupPlan, BackupPlanRule, BackupResource, BackupVault } from 'aws-cdk-lib/aws-backup';
import { Schedule } from 'aws-cdk-lib/aws-events';
import { Construct } from 'constructs';
import { acknowledge } from '../acknowledge';
import { Arns } from '../deployment/arns';
import type { Deployment } from '../deployment/deployment';
import { keyIn } from '../deployment/encryption';
import type { BackupConfig } from './props';

/** A daily backup of both global tables. Replicas do not replace it, because they copy bad writes too. */
export class Backups extends Construct {
  readonly vault: BackupVault;
  readonly plan: BackupPlan;

  constructor(scope: Construct, id: string, deployment: Deployment, { retention, copyToArn }: BackupConfig) {
    super(scope, id);
    const { names, removalPolicy } = deployment;
    this.vault = new BackupVault(this, 'Vault', {
      backupVaultName: names.backupVault,
      encryptionKey: keyIn(this, deployment),
      removalPolicy,
    });
    const copy = copyToArn && BackupVault.fromBackupVaultArn(this, 'CopyVault', copyToArn);
    const daily = new BackupPlanRule({
      ruleName: 'daily',
      scheduleExpression: Schedule.cron({ hour: '5', minute: '0' }),
      deleteAfter: retention,
      copyActions: copy ? [{ destinationBackupVault: copy, deleteAfter: retention }] : undefined,
    });
    this.plan = new BackupPlan(this, 'Plan', {
      backupPlanName: names.deployment,
      backupVault: this.vault,
      backupPlanRules: [daily],
    });

    const arns = new Arns(this);
    const resources = [names.linksTable, names.controlTable].map((table) => BackupResource.fromArn(arns.table(table)));
    this.plan.addSelection('Tables', { resources });
    acknowledge(
      this.plan,
      'IAM4',
      "Only AWS Backup can take this role, and AWS keeps its policy in step with the service's needs.",
    );
  }
}
