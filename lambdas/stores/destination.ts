import { type Destination, destinationOf } from '../../core/links/destination';
import { callAws } from '../aws/signed-call';

export interface Replica {
  readonly table: string;
  readonly region: string;
  readonly consistent: boolean;
}

type Item = Record<string, { S?: string; N?: string; BOOL?: boolean }>;

const headers = { 'Content-Type': 'application/x-amz-json-1.0', 'X-Amz-Target': 'DynamoDB_20120810.GetItem' };

function plain(item: Item): Record<string, unknown> {
  const row: Record<string, unknown> = {};
  for (const [name, { S, N, BOOL }] of Object.entries(item)) row[name] = N === undefined ? (S ?? BOOL) : Number(N);
  return row;
}

/** One attempt to read a link from a replica of the table. It gives nothing if there is no such row. */
export async function readDestination(
  { table, region, consistent }: Replica,
  code: string,
  timeoutMs: number,
): Promise<Destination | undefined> {
  const payload = { TableName: table, Key: { short_code: { S: code } }, ConsistentRead: consistent };
  const call = { service: 'dynamodb', region, path: '/', headers, payload };
  const { Item } = await callAws<{ Item?: Item }>(call, timeoutMs);
  return Item && destinationOf(plain(Item));
}
