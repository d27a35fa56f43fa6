import { unlocked } from '../../core/links/guards';
import { LIST_SHARDS, type LinkRow, ownerShard, type Row } from '../../core/links/row';
import { LIST_INDEXES } from '../../core/wiring/indexes';
import { Table } from '../aws/table';

export type Entry = Pick<LinkRow, 'short_code' | 'list_key'>;

const newestFirst = (a: Entry, b: Entry): number => (a.list_key < b.list_key ? 1 : -1);

/** Links by age, from the region's own replica. */
export class LinkList {
  private readonly table: Table<Row>;

  constructor(tableName: string, region: string) {
    this.table = new Table(tableName, region);
  }

  /** Up to `count` of an owner's entries, or of everyone's, that are older than `before`, merged from all shards. */
  async entries(
    owner: string | undefined,
    before: string | undefined,
    count: number,
  ): Promise<[Entry[], more: boolean]> {
    const { name, partitionKey } = owner === undefined ? LIST_INDEXES.byTime : LIST_INDEXES.byOwner;
    const pages = await Promise.all(
      Array.from({ length: LIST_SHARDS }, (_, shard) =>
        this.table.query<Entry>({
          IndexName: name,
          KeyConditionExpression: `${partitionKey} = :shard${before ? ' AND list_key < :before' : ''}`,
          ExpressionAttributeValues: {
            ':shard': owner === undefined ? String(shard) : ownerShard(owner, shard),
            ...(before && { ':before': before }),
          },
          ScanIndexForward: false,
          // Twice a shard's fair share and then some, which nearly always fills the page.
          Limit: Math.ceil((2 * count) / LIST_SHARDS) + 16,
        }),
      ),
    );

    // Below the point where an unfinished shard stopped, its entries would be missing from the merge.
    const stops = pages.flatMap(({ items, more }) => (more ? items.slice(-1) : []));
    const horizon = stops.sort(newestFirst)[0]?.list_key ?? '';
    const merged = pages
      .flatMap(({ items }) => items)
      .filter(({ list_key }) => list_key >= horizon)
      .sort(newestFirst);
    return [merged.slice(0, count), stops.length > 0 || merged.length > count];
  }

  /** The link of each of up to 100 entries, or nothing where it was deleted since the index was written. */
  async links(entries: readonly Entry[]): Promise<(LinkRow | undefined)[]> {
    const codes = new Set(entries.map(({ short_code }) => short_code));
    const rows = await this.table.getMany([...codes].map((short_code) => ({ short_code })));
    const byKey = new Map(rows.flatMap((row) => (row.deleted ? [] : [[row.list_key, unlocked(row)] as const])));
    return entries.map(({ list_key }) => byKey.get(list_key));
  }
}
