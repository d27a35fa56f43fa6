import { Table } from '../aws/table';

/** How much of its allowance each API key or password guesser has used, by window, in the region's own table. */
export class AllowanceStore {
  private readonly table: Table<{ leased: number }>;

  constructor(stateTable: string, region: string) {
    this.table = new Table(stateTable, region);
  }

  /** Leases `count` more, and gives the window's new total. */
  async lease(holder: string, windowEndMs: number, count: number): Promise<number> {
    const { leased } = await this.table.update(
      { id: `rate#${holder}#${windowEndMs}` },
      {
        UpdateExpression: 'ADD leased :count SET expires = :expires',
        ExpressionAttributeValues: { ':count': count, ':expires': windowEndMs / 1000 + 60 },
      },
    );
    return leased;
  }
}
