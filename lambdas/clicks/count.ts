import { createHash } from 'node:crypto';
import { type Addition, countsOf, type Visitor } from '../../core/stats/counts';
import type { Metrics } from '../aws/metrics';
import type { LinkStore } from '../stores/links';
import { BadLogFile } from '../stores/log-files';
import type { StatsStore } from '../stores/stats';
import { batches, clicksByLink } from './attribution';
import type { PathReader } from './paths';
import { type Clicks, segmentsOf } from './segment';
import { outlastThrottling } from './throttling';

const DAY_MS = 86_400_000;

export interface Stores {
  readonly region: string;
  readonly links: LinkStore;
  readonly stats: StatsStore;
  readonly metrics: Metrics;
  readonly readPath: PathReader;
}

function additionsOf(link_id: string, parts: readonly Clicks[], file: string): Addition[] {
  const byDay = new Map<number, Visitor[]>();
  for (const { times, visitors } of parts) {
    visitors.forEach((visitor, index) => {
      const day = Math.floor((times[index] as number) / DAY_MS);
      const known = byDay.get(day);
      if (known) known.push(visitor);
      else byDay.set(day, [visitor]);
    });
  }
  return [...byDay].map(([day, visitors]) => ({
    link_id,
    day: new Date(day * DAY_MS).toISOString().slice(0, 10),
    file,
    counts: countsOf(visitors),
  }));
}

/** Adds a log file's clicks to the stats. Running it again adds only what is still missing. */
export async function countFile(
  key: string,
  file: Buffer,
  { region, links, stats, metrics, readPath }: Stores,
): Promise<void> {
  let [newest, badLines] = [0, 0];
  for await (const segment of segmentsOf(file, readPath)) {
    const id = createHash('sha256').update(`${key}#${segment.index}`).digest('base64url').slice(0, 8);
    const byLink = await clicksByLink(segment.clicksByPath.values(), links, region);
    for (const some of batches([...byLink])) {
      const additions = some.flatMap(([link_id, parts]) => additionsOf(link_id, parts, id));
      for (const batch of batches(additions)) await outlastThrottling(() => stats.add(batch));
    }
    newest = Math.max(newest, segment.newest);
    badLines += segment.badLines;
  }
  if (badLines > 0) metrics.report('BadLogLines', badLines);
  if (newest > 0) await outlastThrottling(() => stats.advanceTo(new Date(newest).toISOString()));
  else if (badLines > 0) throw new BadLogFile('has no line that is an access log record');
}
