import type { Link } from '../api/schemas';
import { canonicalPath } from '../codes/code';
import type { Domain } from './domains';
import { shownContent } from './fields';
import { idOf } from './id';
import { type LinkRow, statusOf } from './row';

/** A link as the API shows it. `counted` is how many clicks of its limit have been used here. */
export function presentLink(row: LinkRow, { name, origin }: Domain, now: number, counted: number): Link {
  const { code } = idOf(row.short_code);
  return {
    short_code: code,
    domain: name,
    short_url: `${origin}${canonicalPath(code)}`,
    status: statusOf(row, now, counted),
    ...shownContent(row),
    used_clicks: row.max_clicks === undefined ? 0 : (row.used_clicks ?? 0) + counted,
    created_at: row.created_at,
    updated_at: row.updated_at,
    created_by: row.created_by,
    key_id: row.key_id,
    imported_clicks: row.imported_clicks ?? 0,
  };
}
