import { unescape as decode } from 'node:querystring';
import { Logger } from '@aws-lambda-powertools/logger';
import type { S3Event, SQSEvent } from 'aws-lambda';
import type { EraseMessage } from '../../core/wiring/messages';
import { clicksSettings, NAMESPACES_FILE } from '../../core/wiring/settings';
import { bundledFile } from '../aws/bundled-file';
import { Metrics } from '../aws/metrics';
import { Queue } from '../aws/queue';
import { LinkStore } from '../stores/links';
import { BadLogFile, LogFiles } from '../stores/log-files';
import { StatsStore } from '../stores/stats';
import { countFile, type Stores } from './count';
import { pathReader } from './paths';
import { outlastThrottling } from './throttling';

const settings = clicksSettings.read();
const { region } = settings;
const logger = new Logger({ serviceName: 'clicks' });
const files = new LogFiles(settings.logBucket, region);
const deadLetters = new Queue<object>(settings.deadLetterQueue, region);
const stores: Stores = {
  region,
  links: new LinkStore(settings.linksTable, settings.regionMap),
  stats: new StatsStore(settings.statsTable, region),
  metrics: new Metrics(settings.deployment),
  readPath: pathReader(settings.hasNamespaces ? bundledFile(NAMESPACES_FILE) : []),
};

async function count(record: S3Event['Records'][number]): Promise<void> {
  // S3 spells the key as a form would.
  const key = decode(record.s3.object.key.replaceAll('+', ' '));
  try {
    await countFile(key, await files.read(key), stores);
  } catch (error) {
    if (!(error instanceof BadLogFile)) throw error;
    logger.error('A log file goes to the dead-letter queue', { key, error });
    await deadLetters.send({ fault: error.message, Records: [record] });
  }
}

/** A message names new log files or deleted links. The test event that S3 sends on set-up names neither. */
export async function handler(event: SQSEvent): Promise<void> {
  for (const { body } of event.Records) {
    const { Records = [], erase = [] } = JSON.parse(body) as Partial<S3Event & EraseMessage>;
    for (const record of Records) await count(record);
    for (const linkId of erase) await outlastThrottling(() => stores.stats.erase(linkId));
  }
}
