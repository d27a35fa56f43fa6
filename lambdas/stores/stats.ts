import retry from 'p-retry';
import { type Addition, type DayRow, NO_RULE, withAddition } from '../../core/stats/counts';
import { StoreUnavailable } from '../aws/clients';
import { Table } from '../aws/table';

const LOST_RACE = new StoreUnavailable('The stats table', new Error('Others kept writing a row.'));
const RACES = { retries: 19, minTimeout: 5, maxTimeout: 200, randomize: true };

/** The one row that is no link's. */
const PROGRESS = { link_id: '(all)', day: 'as_of' };
type ProgressRow = typeof PROGRESS & { readonly time: string };

/** The lists are one JSON text: the SDK takes longer over nested attributes than all the counting does. */
export type StoredDay = Pick<DayRow, 'link_id' | 'day' | 'version' | 'clicks' | 'bots'> & { readonly lists: string };

/** Most links have no rules, so the clicks that took none are not stored: they are what the rules leave of the total. */
function stored({ link_id, day, version, clicks, bots, rule, ...lists }: DayRow): StoredDay {
  const taken = rule.filter(([label]) => label !== NO_RULE);
  return {
    link_id,
    day,
    version,
    clicks,
    bots,
    lists: JSON.stringify({ ...lists, rule: taken.length > 0 ? taken : undefined }),
  };
}

function opened({ lists, ...rest }: StoredDay): DayRow {
  const { rule = [], ...row }: DayRow = { ...rest, ...JSON.parse(lists) };
  const left = rule.reduce((sum, [, clicks]) => sum - clicks, row.clicks);
  return { ...row, rule: left > 0 ? [...rule, [NO_RULE, left]] : rule };
}

const keyOf = ({ link_id, day }: Pick<DayRow, 'link_id' | 'day'>) => ({ link_id, day });

/** The stats table, which is in the home region alone: counts that replicated would overwrite each other. */
export class StatsStore {
  private readonly days: Table<StoredDay>;
  private readonly progress: Table<ProgressRow>;

  constructor(tableName: string, region: string) {
    this.days = new Table(tableName, region);
    this.progress = new Table(tableName, region);
  }

  /** A link's rows from one day to another, both included, oldest first. */
  async between(linkId: string, from = '0000', to = '9999'): Promise<DayRow[]> {
    const rows: DayRow[] = [];
    for (let more = true; more; ) {
      const last = rows.at(-1);
      const page = await this.days.query({
        KeyConditionExpression: 'link_id = :link AND #day BETWEEN :from AND :to',
        ExpressionAttributeNames: { '#day': 'day' },
        ExpressionAttributeValues: { ':link': linkId, ':from': from, ':to': to },
        ExclusiveStartKey: last && keyOf(last),
      });
      rows.push(...page.items.map(opened));
      more = page.more;
    }
    return rows;
  }

  /** Counts each of up to 100 additions, for distinct rows, unless its row has it already. */
  async add(additions: readonly Addition[]): Promise<void> {
    const rows = await this.days.getMany(additions.map(keyOf));
    const byKey = new Map(rows.map((row) => [row.link_id + row.day, opened(row)]));
    const writes = additions.map((addition) => this.addTo(byKey.get(addition.link_id + addition.day), addition));
    // No write may still be on its way when a failure ends the run.
    for (const write of await Promise.allSettled(writes)) if (write.status === 'rejected') throw write.reason;
  }

  /** The counts and the file's id go in one put, so no failure can leave one without the other. */
  private addTo(known: DayRow | undefined, addition: Addition): Promise<void> {
    const put = async (attempt: number): Promise<void> => {
      const latest = attempt > 1 && (await this.days.get(keyOf(addition), { consistent: true }));
      const row = latest === false ? known : latest && opened(latest);
      const next = withAddition(row, addition);
      const condition = row
        ? { ConditionExpression: 'version = :before', ExpressionAttributeValues: { ':before': row.version } }
        : { ConditionExpression: 'attribute_not_exists(link_id)' };
      if (next && !(await this.days.put(stored(next), condition))) throw LOST_RACE;
    };
    return retry(put, { ...RACES, shouldRetry: ({ error }) => error === LOST_RACE });
  }

  async erase(linkId: string): Promise<void> {
    for (const row of await this.between(linkId)) await this.days.delete(keyOf(row));
  }

  /** The time of the newest log line that has been counted. */
  async asOf(): Promise<string | undefined> {
    return (await this.progress.get(PROGRESS, { consistent: false }))?.time;
  }

  async advanceTo(time: string): Promise<void> {
    await this.progress.put(
      { ...PROGRESS, time },
      {
        ConditionExpression: 'attribute_not_exists(#time) OR #time < :time',
        ExpressionAttributeNames: { '#time': 'time' },
        ExpressionAttributeValues: { ':time': time },
      },
    );
  }
}
