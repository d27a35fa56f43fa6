import { createHash } from 'node:crypto';
import type { LinkRow } from '../../core/links/row';
import { type Addition, countsOf, type Visitor } from '../../core/stats/counts';
import type { Metrics } from '../aws/metrics';
import type { LinkStore } from '../stores/links';
import { BadLogFile } from '../stores/log-files';
import type { StatsStore } from '../stores/stats';
import { type Clicks, segmentsOf } from './segment';
import { outlastThrottling } from './throttling';

const DAY_MS = 86_400_000;

/** The SDK keeps 50 connections to a host. */
const AT_ONCE = 50;

export interface Stores {
  readonly region: string;
  readonly links: LinkStore;
  readonly stats: StatsStore;
  readonly metrics: Metrics;
}

function* batches<T>(items: readonly T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += AT_ONCE) yield items.slice(start, start + AT_ONCE);
}

function additionsOf({ link_id, reused_at }: LinkRow, clicks: Clicks, file: string): Addition[] {
  // Logs come late, so some clicks may be those of a deleted link that had this alias.
  const since = reused_at ? Date.parse(reused_at) : 0;
  const byDay = new Map<number, Visitor[]>();
  clicks.visitors.forEach((visitor, index) => {
    const time = clicks.times[index] as number;
    if (time < since) return;
    const day = Math.floor(time / DAY_MS);
    const visitors = byDay.get(day);
    if (visitors) visitors.push(visitor);
    else byDay.set(day, [visitor]);
  });
  return [...byDay].map(([day, visitors]) => ({
    link_id,
    day: new Date(day * DAY_MS).toISOString().slice(0, 10),
    file,
    counts: countsOf(visitors),
  }));
}

/** Adds a log file's clicks to the stats. Running it again adds only what is still missing. */
export async function countFile(key: string, file: Buffer, { region, links, stats, metrics }: Stores): Promise<void> {
  let [newest, badLines] = [0, 0];
  for await (const segment of segmentsOf(file)) {
    const id = createHash('sha256').update(`${key}#${segment.index}`).digest('base64url').slice(0, 8);
    for (const codes of batches([...segment.clicksByLink.keys()])) {
      const rows = await outlastThrottling(() => links.getNear(region, codes));
      const additions = rows.flatMap((row) =>
        row.deleted ? [] : additionsOf(row, segment.clicksByLink.get(row.short_code) as Clicks, id),
      );
      for (const batch of batches(additions)) await outlastThrottling(() => stats.add(batch));
    }
    newest = Math.max(newest, segment.newest);
    badLines += segment.badLines;
  }
  if (badLines > 0) metrics.report('BadLogLines', badLines);
  if (newest > 0) await outlastThrottling(() => stats.advanceTo(new Date(newest).toISOString()));
  else if (badLines > 0) throw new BadLogFile('has no line that is an access log record');
}
