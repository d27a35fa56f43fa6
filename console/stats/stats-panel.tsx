import { useState } from 'preact/hooks';
import type { Link, Stats } from '../../core/api/schemas';
import { formatCount, formatMoment } from '../format';
import { hasCode, useLoad } from '../requests';
import { ruleName } from '../rules/describe';
import { useSession } from '../session';
import { Alert, Empty, Loading } from '../ui/states';
import { Breakdown, countryName, deviceName } from './breakdown';
import { Chart } from './chart';
import { type Day, everyDay, firstDay } from './days';

const RANGES = { '7 days': 7, '30 days': 30, '90 days': 90, Year: 365, All: undefined };
type Range = keyof typeof RANGES;

function Total({ label, count }: { label: string; count: number }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{formatCount(count)}</dd>
    </div>
  );
}

function Counts({ stats, days }: { stats: Stats; days: readonly Day[] }) {
  const total = stats.clicks;
  return (
    <>
      <div class="card">
        <dl class="totals">
          <Total label="By people" count={total} />
          <Total label="By bots and previews" count={stats.bot_clicks} />
          {stats.imported_clicks > 0 && <Total label="Before the import" count={stats.imported_clicks} />}
        </dl>
        {total > 0 ? (
          <Chart days={days} />
        ) : (
          <Empty title="No clicks in this range">A click can take an hour to be counted, and at times longer.</Empty>
        )}
      </div>
      {total > 0 && (
        <div class="breakdowns">
          {stats.by_rule.some(({ key }) => key !== '(default)') && (
            <Breakdown title="Clicks by rule" rows={stats.by_rule} total={total} nameOf={ruleName} />
          )}
          <Breakdown title="Referrers" rows={stats.by_referrer} total={total} />
          <Breakdown title="Countries" rows={stats.by_country} total={total} nameOf={countryName} />
          <Breakdown title="Devices" rows={stats.by_device} total={total} nameOf={deviceName} />
          <Breakdown title="Browsers" rows={stats.by_browser} total={total} />
        </div>
      )}
      <small>
        {stats.as_of ? `Counted up to ${formatMoment(stats.as_of)}.` : 'Nothing has been counted yet.'} Days are in UTC.
      </small>
    </>
  );
}

export function StatsPanel({ link: { short_code, domain } }: { link: Link }) {
  const { client } = useSession();
  const [range, setRange] = useState<Range>('30 days');
  const { value, error, loading, reload } = useLoad(
    async (signal) => {
      const count = RANGES[range];
      const from = count === undefined ? undefined : firstDay(count, Date.now());
      const stats = await client.getStats(short_code, { domain, from }, { signal });
      return { stats, days: everyDay(stats.by_day, from, Date.now()) };
    },
    [range],
  );

  if (hasCode(error, 'stats_disabled')) return <p class="note">This deployment does not count clicks.</p>;
  return (
    <>
      <div class="heading">
        <h2>Clicks</h2>
        <button type="button" class="quiet" aria-disabled={loading} onClick={reload}>
          Refresh
        </button>
        <fieldset class="segments">
          <legend class="unseen">Range</legend>
          {(Object.keys(RANGES) as Range[]).map((name) => (
            <label key={name}>
              <input type="radio" name="range" checked={name === range} onChange={() => setRange(name)} />
              {name}
            </label>
          ))}
        </fieldset>
      </div>
      <section class="stack" aria-label="Clicks" aria-busy={loading}>
        {error ? <Alert error={error} onRetry={reload} /> : value ? <Counts {...value} /> : <Loading what="clicks" />}
      </section>
    </>
  );
}
