import { Stack } from 'aws-cdk-lib';
import { CfnDatabase, CfnTable } from 'aws-cdk-lib/aws-glue';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { Construct } from 'constructs';
import { LOG_FIELDS, LOG_PREFIX } from '../../core/stats/access-log';

/** Lets Athena query the raw logs. It works out the partitions itself, so no crawler runs. */
export function logTable(scope: Construct, name: string, bucket: IBucket, retentionDays: number): CfnTable {
  const catalogId = Stack.of(scope).account;
  const database = new CfnDatabase(scope, 'Database', { catalogId, databaseInput: { name } });
  const location = bucket.s3UrlForObject(`${LOG_PREFIX}/`);
  return new CfnTable(scope, 'Requests', {
    catalogId,
    databaseName: database.ref,
    tableInput: {
      name: 'requests',
      tableType: 'EXTERNAL_TABLE',
      partitionKeys: [{ name: 'day', type: 'string' }],
      parameters: {
        'projection.enabled': 'true',
        'projection.day.type': 'date',
        'projection.day.format': 'yyyy/MM/dd',
        'projection.day.range': `NOW-${retentionDays + 1}DAYS,NOW`,
        'projection.day.interval': '1',
        'projection.day.interval.unit': 'DAYS',
        'storage.location.template': `${location}\${day}/`,
      },
      storageDescriptor: {
        location,
        columns: LOG_FIELDS.map((field) => ({ name: field.toLowerCase(), type: 'string' })),
        inputFormat: 'org.apache.hadoop.mapred.TextInputFormat',
        outputFormat: 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat',
        serdeInfo: {
          serializationLibrary: 'org.openx.data.jsonserde.JsonSerDe',
          parameters: { 'ignore.malformed.json': 'true' },
        },
      },
    },
  });
}
