import { Logger } from '@aws-lambda-powertools/logger';
import type { DynamoDBRecord, DynamoDBStreamEvent, SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import {
  type EraseMessage,
  type PurgeMessage,
  type RetryMessage,
  SECOND_ERASE_SECONDS,
} from '../../core/wiring/messages';
import { changesSettings } from '../../core/wiring/settings';
import { Queue } from '../aws/queue';
import { endedLink, readChange } from './record';
import { refreshCache } from './refresh';

const { region, readFunction, ...settings } = changesSettings.read();
const logger = new Logger({ serviceName: 'changes' });
const purges = new Queue<PurgeMessage>(settings.purgeQueue, settings.purgeRegion);
const retries = new Queue<RetryMessage>(settings.retryQueue, region);
const deadLetters = new Queue<object>(settings.deadLetterQueue, region);
const clicks = settings.clicksQueue === null ? undefined : new Queue<EraseMessage>(settings.clicksQueue, region);

async function attempt({ step, codes }: RetryMessage): Promise<boolean> {
  try {
    if (step === 'purge') await purges.send({ codes });
    else if (readFunction) await refreshCache(readFunction, codes);
    return true;
  } catch (error) {
    logger.warn('A step failed, and will be tried again', { step, links: codes.length, error });
    return false;
  }
}

/** A step that fails moves to the retry queue. Failing the batch would hold up every later change of the shard. */
async function followStream(records: DynamoDBRecord[]): Promise<void> {
  const changes = records.map((record) => ({ ...readChange(record), record }));
  const codes = [...new Set(changes.flatMap(({ stale }) => stale ?? []))];
  // Valkey comes first, or CloudFront would refill from it.
  for (const step of codes.length > 0 ? (['refresh', 'purge'] as const) : []) {
    if (!(await attempt({ step, codes }))) await retries.send({ step, codes });
  }
  const poisoned = changes.flatMap(({ fault, record }) => (fault ? [{ fault, keys: record.dynamodb?.Keys }] : []));
  if (poisoned.length > 0) await deadLetters.send({ poisoned });

  const erase = records.flatMap((record) => endedLink(record) ?? []);
  if (erase.length > 0) await Promise.all([0, SECOND_ERASE_SECONDS].map((delay) => clicks?.send({ erase }, delay)));
}

async function retry({ body }: SQSRecord): Promise<boolean> {
  const { step, codes } = JSON.parse(body) as Partial<RetryMessage>;
  if (!step || !codes) {
    // A redrive moves every dead letter, also those that only reported a fault.
    logger.warn('A message names no step, and is dropped', { body });
    return true;
  }
  // CloudFront may have refilled from the old entry since the first purge.
  return (await attempt({ step, codes })) && (step === 'purge' || attempt({ step: 'purge', codes }));
}

async function followRetries(messages: SQSRecord[]): Promise<SQSBatchResponse> {
  const done = await Promise.all(messages.map((message) => retry(message).catch(() => false)));
  const failed = messages.filter((_, index) => !done[index]);
  return { batchItemFailures: failed.map(({ messageId }) => ({ itemIdentifier: messageId })) };
}

const isQueue = (event: DynamoDBStreamEvent | SQSEvent): event is SQSEvent =>
  event.Records[0]?.eventSource === 'aws:sqs';

export async function handler(event: DynamoDBStreamEvent | SQSEvent): Promise<SQSBatchResponse | undefined> {
  if (isQueue(event)) return followRetries(event.Records);
  await followStream(event.Records);
  return undefined;
}
