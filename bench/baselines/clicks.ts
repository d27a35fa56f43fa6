import type { S3Event, SQSEvent } from 'aws-lambda';
import { clicksSettings } from '../../core/wiring/settings';
import { linesOf } from '../../lambdas/clicks/lines';
import { LogFiles } from '../../lambdas/stores/log-files';

const { logBucket, region } = clicksSettings.read();
const files = new LogFiles(logBucket, region);

/** Unzips and parses a log file, and counts nothing. */
export async function handler({ Records: [message] }: SQSEvent): Promise<void> {
  const [record] = (JSON.parse(message?.body ?? '') as S3Event).Records;
  for await (const lines of linesOf(await files.read(record?.s3.object.key ?? ''))) {
    for (const line of lines) if (line) JSON.parse(line);
  }
}
