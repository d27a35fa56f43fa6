import type { Link } from '../../../core/api/schemas';
import { canonicalPath } from '../../../core/codes/code';
import { type LinkRow, statusOf } from '../../../core/links/row';
import type { Services } from '../services';

export async function present(row: LinkRow, services: Services): Promise<Link> {
  const [origin] = await services.origins();
  return {
    short_code: row.short_code,
    short_url: `${origin}${canonicalPath(row.short_code)}`,
    original_url: row.original_url,
    status: statusOf(row, Date.now()),
    created_at: row.created_at,
    updated_at: row.updated_at,
    expires_at: row.expires_at ?? null,
    created_by: row.created_by,
    key_id: row.key_id,
    title: row.title ?? null,
    tags: [...(row.tags ?? [])],
    disabled: row.disabled ?? false,
    imported_clicks: row.imported_clicks ?? 0,
  };
}
