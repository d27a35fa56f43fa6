import { useState } from 'preact/hooks';
import type { Stats } from '../../core/api/schemas';
import { capitalised, formatCount } from '../format';

const FIRST_ROWS = 5;

const COUNTRIES = new Intl.DisplayNames(undefined, { type: 'region' });
const PERCENT = new Intl.NumberFormat(undefined, { style: 'percent' });

const NAMES = new Map([
  ['(default)', "The link's own target"],
  ['(direct)', 'Direct'],
  ['(other)', 'Other'],
  ['(unknown)', 'Unknown'],
]);

export const countryName = (key: string): string => (/^[A-Z]{2}$/.test(key) && COUNTRIES.of(key)) || key;
export const deviceName = (key: string): string => (key === 'tv' ? 'TV' : capitalised(key));

interface BreakdownProps {
  title: string;
  rows: Stats['by_country'];
  total: number;
  nameOf?(key: string): string;
}

export function Breakdown({ title, rows, total, nameOf = String }: BreakdownProps) {
  const [whole, setWhole] = useState(false);
  return (
    <div class="card breakdown">
      <h3>{title}</h3>
      <ul aria-label={title}>
        {(whole ? rows : rows.slice(0, FIRST_ROWS)).map(({ key, clicks }) => (
          <li key={key} style={{ '--share': `${(100 * clicks) / total}%` }}>
            <bdi class="clipped">{NAMES.get(key) ?? nameOf(key)}</bdi>
            <span class="number">{formatCount(clicks)}</span>
            <small class="number">
              {clicks / total < 0.005 ? `<${PERCENT.format(0.01)}` : PERCENT.format(clicks / total)}
            </small>
          </li>
        ))}
      </ul>
      {rows.length > FIRST_ROWS && (
        <button type="button" class="quiet" aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? 'Show fewer' : `Show all ${rows.length}`}
        </button>
      )}
    </div>
  );
}
