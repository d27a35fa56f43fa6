import { stringify } from 'csv-stringify/sync';
import type { Link } from '../../core/api/schemas';
import { printable } from '../terminal';
import { guarded } from './formula';

export const LINK_COLUMNS = [
  'short_code',
  'short_url',
  'original_url',
  'title',
  'tags',
  'status',
  'disabled',
  'created_at',
  'updated_at',
  'expires_at',
  'created_by',
  'key_id',
  'imported_clicks',
] as const satisfies readonly (keyof Link)[];

/** Joined by commas, for people, unless that would not come apart again. */
function tagsCell(tags: readonly string[]): string {
  return tags.some((tag) => /[,;|]|^[\s[{]|\s$/.test(tag)) ? JSON.stringify(tags) : tags.join(',');
}

export function linkCells(link: Partial<Link>): string[] {
  return LINK_COLUMNS.map((name) => (name === 'tags' ? tagsCell(link.tags ?? []) : String(link[name] ?? '')));
}

/** Rows of CSV in which every cell stays text. A terminal gets control characters as escapes. */
export function csvText(rows: readonly (readonly string[])[], forTerminal = false): string {
  const safe = (cell: string): string => guarded(forTerminal ? printable(cell) : cell);
  // Some spreadsheets split at semicolons and tabs, and some readers trim.
  return stringify(
    rows.map((cells) => cells.map(safe)),
    { quoted_match: /[;\t\r\n]|^\s|\s$/ },
  );
}
