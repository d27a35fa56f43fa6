import { Arn, ArnFormat } from 'aws-cdk-lib';
import type { Deployment } from '../deployment/deployment';
import { aws, total, type Watch, watch } from '../monitoring/watch';
import type { BackupConfig } from './props';

export function backupWatch({ names }: Deployment, { copyToArn }: BackupConfig): Watch {
  const jobs = (name: string, BackupVaultName: string) => aws('Backup', `NumberOf${name}`, { BackupVaultName });
  // A copy is counted under the name of the vault that receives it.
  const copyVault = copyToArn && Arn.split(copyToArn, ArnFormat.COLON_RESOURCE_NAME).resourceName;
  const metric = total([
    jobs('BackupJobsFailed', names.backupVault),
    jobs('BackupJobsExpired', names.backupVault),
    ...(copyVault ? [jobs('CopyJobsFailed', copyVault)] : []),
  ]);
  return watch('backups', 'Failed backups', metric, { above: 0, runbook: 'failed-backups' });
}
