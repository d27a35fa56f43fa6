import type { ShortstackClient } from '../../client/client';
import type { Link, LinkPage } from '../../core/api/schemas';
import { readVisit } from '../../core/codes/path';
import { hasCode } from '../requests';
import type { Filter } from '../route';

const PAGE = 25;

/** The API looks at 500 links a call, so a rare word in a large table could otherwise go on for hours. */
const MOST_CALLS = 10;

/** Follows the cursors until it has a screenful, reaches the end, or has made its calls. */
export async function nextLinks(
  client: ShortstackClient,
  filter: Filter,
  cursor?: string,
  signal?: AbortSignal,
): Promise<LinkPage> {
  const urls: Link[] = [];
  for (let calls = 1, next = cursor; ; calls++) {
    const { next_cursor, ...page } = await client.listUrls({ ...filter, limit: PAGE, cursor: next }, { signal });
    urls.push(...page.urls);
    if (next_cursor === null || urls.length >= PAGE || calls === MOST_CALLS) return { urls, next_cursor };
    next = next_cursor;
  }
}

/** The link that a code or a pasted short URL names. This finds it at once, however old it is. */
export async function namedLink(client: ShortstackClient, text: string, signal: AbortSignal): Promise<Link[]> {
  const [, host, path = text] = /^(?:https?:\/\/)?([^/]+)\/([^?#]*)/i.exec(text) ?? [];
  const { code } = readVisit(`/${path}`);
  if (code === undefined) return [];
  try {
    const link = await client.getUrl(code, { signal });
    return !host || [location.host, new URL(link.short_url).host].includes(host.toLowerCase()) ? [link] : [];
  } catch (error) {
    if (hasCode(error, 'not_found')) return [];
    throw error;
  }
}
