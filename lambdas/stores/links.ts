import { Problem } from '../../core/api/problem';
import type { Row } from '../../core/links/row';
import { authoritiesOf, type RegionMap, writerRegion } from '../../core/regions/slots';
import { type Condition, Table } from '../aws/table';

/** The links table, with each code's reads and writes sent to the replica that owns it. */
export class LinkStore {
  constructor(
    private readonly tableName: string,
    private readonly map: RegionMap,
  ) {}

  /** The code's newest row, tombstones included. */
  async get(code: string): Promise<Row | undefined> {
    const rows = await Promise.all(
      authoritiesOf(code, this.map).map((region) =>
        this.replica(region).get({ short_code: code }, { consistent: true }),
      ),
    );
    return rows.filter((row) => row !== undefined).sort((a, b) => b.version - a.version)[0];
  }

  /** The rows of up to 100 distinct codes, from one region's replica. Only what it lacks is asked of the owner. */
  async getNear(region: string, codes: readonly string[]): Promise<Row[]> {
    const near = await this.replica(region).getMany(codes.map((short_code) => ({ short_code })));
    const found = new Set(near.map(({ short_code }) => short_code));
    const far = await Promise.all(codes.filter((code) => !found.has(code)).map((code) => this.get(code)));
    return [...near, ...far.filter((row) => row !== undefined)];
  }

  /**
   * Writes the row over the version before it, or at an unused code if it is the first. Gives the row that holds the
   * code afterwards. A put whose answer was lost fails its own retry, so only that row's writes tell who won.
   */
  async put(row: Row): Promise<Row> {
    const condition: Condition =
      row.version === 1
        ? { ConditionExpression: 'attribute_not_exists(short_code)' }
        : { ConditionExpression: 'version = :before', ExpressionAttributeValues: { ':before': row.version - 1 } };
    const owner = this.ownerReplica(row.short_code);
    if (await owner.put(row, condition)) return row;
    const holder = await owner.get({ short_code: row.short_code }, { consistent: true });
    if (!holder) throw new Problem('unavailable', 'The row was removed during the request.');
    return holder;
  }

  private ownerReplica(code: string): Table<Row> {
    const owner = writerRegion(code, this.map);
    if (!owner) throw new Problem('slot_paused', 'This code is moving between regions, and cannot be written now.');
    return this.replica(owner);
  }

  private replica(region: string): Table<Row> {
    return new Table(this.tableName, region);
  }
}
