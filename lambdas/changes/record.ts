import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import { unmarshall } from '@aws-sdk/util-dynamodb';
import type { DynamoDBRecord } from 'aws-lambda';
import { destinationOf } from '../../core/links/destination';
import { keyFault, type LinkKey } from '../../core/links/id';

export interface Change {
  /** Set when a cache may hold an older answer for this code. */
  readonly stale?: LinkKey;
  /** Set when the record holds a row that no visit can use. It never quotes the row. */
  readonly fault?: string;
}

export function readChange({ eventName, dynamodb }: DynamoDBRecord): Change {
  const key = (dynamodb?.Keys?.short_code?.S ?? '') as LinkKey;
  const fault = keyFault(key);
  if (fault) return { fault: `The row's short_code ${fault}.` };
  if (eventName === 'REMOVE') return { stale: key };
  try {
    const { version } = destinationOf(unmarshall(dynamodb?.NewImage as Record<string, AttributeValue>));
    // Replication may merge a create and its edit into one INSERT, so the event's name alone does not tell.
    return eventName === 'INSERT' && version === 1 ? {} : { stale: key };
  } catch (error) {
    return { stale: key, fault: error instanceof Error ? error.message : String(error) };
  }
}

/** The id of the link that a change has ended, if any. Replication may merge a deletion with the alias's next use. */
export function endedLink({ dynamodb }: DynamoDBRecord): string | undefined {
  const { OldImage: before, NewImage: after } = dynamodb ?? {};
  if (before?.link_id?.S && before.link_id.S !== after?.link_id?.S) return before.link_id.S;
  return after?.deleted?.BOOL ? after.link_id?.S : undefined;
}
