import type { Command } from 'commander';
import type { Stats } from '../../core/api/schemas';
import { apiCommand, connect } from '../connection';
import { type DomainFlags, domainOption } from '../domains';
import { LINK_ARGUMENT, LinkArguments } from '../link-argument';
import { print, printJson } from '../output';
import { Table } from '../table';
import { parseDay, shownTime } from '../time';
import { wholeNumber } from '../values';

interface StatsFlags extends DomainFlags {
  from?: string;
  to?: string;
  top: number;
}

type Breakdown = Stats['by_day'];

const BAR_WIDTH = 24;

const figure = (count: number): string => count.toLocaleString('en-US');

async function printBreakdown(name: string, shown: Breakdown, all: Breakdown): Promise<void> {
  if (shown.length === 0) return;
  const most = Math.max(1, ...shown.map(({ clicks }) => clicks));
  const width = Math.max('CLICKS'.length, figure(most).length);
  const bar = (clicks: number): string => '█'.repeat(Math.ceil((clicks / most) * BAR_WIDTH));
  await print('');
  await new Table([name, 'CLICKS'.padStart(width), '']).add(
    shown.map(({ key, clicks }) => [key, figure(clicks).padStart(width), bar(clicks)]),
  );
  if (all.length > shown.length) await print(`and ${all.length - shown.length} more: see --top`);
}

async function stats(typed: string, { from, to, top, ...flags }: StatsFlags): Promise<void> {
  const client = connect(flags);
  const { code, domain } = await new LinkArguments(client, flags).read(typed);
  const counts = await client.getStats(code, { domain, from, to });
  if (flags.json) return printJson(counts);

  await new Table().add([
    ['Clicks', figure(counts.clicks)],
    ['Bots', figure(counts.bot_clicks)],
    ...(counts.imported_clicks > 0 ? [['Imported', figure(counts.imported_clicks)]] : []),
    ['As of', counts.as_of ? shownTime(counts.as_of) : 'no access log has been counted yet'],
  ]);
  await printBreakdown('DAY', counts.by_day.slice(-top), counts.by_day);
  for (const name of ['country', 'referrer', 'device', 'browser'] as const) {
    await printBreakdown(name.toUpperCase(), counts[`by_${name}`].slice(0, top), counts[`by_${name}`]);
  }
  // An earlier release gives none, and a link that never had rules has only the default.
  const byRule = counts.by_rule ?? [];
  if (byRule.some(({ key }) => key !== '(default)')) await printBreakdown('RULE', byRule.slice(0, top), byRule);
}

export function statsCommand(): Command {
  return apiCommand('stats', "Show a link's clicks", ['shortstack stats sale --from 30d'])
    .argument('<link>', LINK_ARGUMENT)
    .addOption(domainOption())
    .option('--from <day>', 'the first UTC day: a date, or a span back from now such as 7d', parseDay)
    .option('--to <day>', 'the last UTC day, which is included', parseDay)
    .option('--top <number>', 'how many of the latest days, and of the largest rows, to show', wholeNumber(1, 1e4), 10)
    .action(stats);
}
