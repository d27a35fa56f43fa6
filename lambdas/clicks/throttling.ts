import { setTimeout as sleep } from 'node:timers/promises';
import { StoreUnavailable } from '../aws/clients';

/** The pauses add up to about a minute. A table that throttles for longer is left alone until the queue's next try. */
const ATTEMPTS = 20;
const MAX_PAUSE_MS = 10_000;

/** DynamoDB has three names for it, and a batch read that it keeps cutting short has our own message. */
const THROTTLING = /throttl|ProvisionedThroughputExceeded|RequestLimitExceeded/i;

const isThrottling = (error: unknown): boolean =>
  error instanceof StoreUnavailable && THROTTLING.test(String(error.cause));

/**
 * Repeats a step while a table throttles it. The SDK's few quick attempts suit a caller who waits, but among a file's
 * thousands of calls one would always run out of them. The step must be safe to repeat.
 */
export async function outlastThrottling<T>(step: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await step();
    } catch (error) {
      if (attempt === ATTEMPTS || !isThrottling(error)) throw error;
      await sleep(Math.random() * Math.min(25 * 2 ** attempt, MAX_PAUSE_MS));
    }
  }
}
