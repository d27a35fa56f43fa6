import { Table } from '../aws/table';

/** A slot's counter, in the region's own table. */
export class CounterStore {
  private readonly table: Table<{ leased: number }>;

  constructor(
    tableName: string,
    region: string,
    private readonly slot: number,
  ) {
    this.table = new Table(tableName, region);
  }

  /** Moves the counter on and gives its new value. A repeat after a lost answer only leaves a gap. */
  async advance(count: number): Promise<bigint> {
    const { leased } = await this.table.update(
      { id: `counter#${this.slot}` },
      { UpdateExpression: 'ADD leased :count', ExpressionAttributeValues: { ':count': count } },
    );
    return BigInt(leased);
  }
}
