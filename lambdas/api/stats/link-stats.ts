import { Problem } from '../../../core/api/problem';
import type { Stats } from '../../../core/api/schemas';
import { parseDay } from '../../../core/api/time';
import { type Breakdown, sumOf } from '../../../core/stats/counts';
import type { Handler } from '../http/call';
import { json } from '../http/reply';
import { findLink } from '../links/read';

const listed = (breakdown: Breakdown): Stats['by_day'] => breakdown.map(([key, clicks]) => ({ key, clicks }));

export const getStats: Handler<'getStats'> = async (call) => {
  const { stats } = call.services;
  const from = call.query.from && parseDay('from', call.query.from);
  const to = call.query.to && parseDay('to', call.query.to);
  if (from && to && from > to) throw new Problem('invalid_time', 'from is later than to.');
  const link = await findLink(call);
  if (!stats) throw new Problem('stats_disabled', 'This deployment counts no clicks: its analytics prop is false.');

  // The time comes first, so that the counts are never older than it says.
  const asOf = await stats.asOf();
  const days = await stats.between(link.link_id, from, to);
  const total = sumOf(days);
  return json(200, {
    clicks: total.clicks,
    bot_clicks: total.bots,
    imported_clicks: link.imported_clicks ?? 0,
    as_of: asOf ?? null,
    by_day: days.filter(({ clicks }) => clicks > 0).map(({ day, clicks }) => ({ key: day, clicks })),
    by_country: listed(total.country),
    by_referrer: listed(total.referrer),
    by_device: listed(total.device),
    by_browser: listed(total.browser),
    by_rule: listed(total.rule),
  } satisfies Stats);
};
