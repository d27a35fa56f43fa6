import clipped from 'cli-truncate';
import type { ShortstackClient } from '../client/client';
import type { Link, ListQuery } from '../core/api/schemas';
import { readVisit } from '../core/codes/path';
import { urlOf } from '../core/links/hosts';
import type { Flags } from './command';
import { type ApiFlags, endpointsOf } from './connection';
import { CliError } from './exit';
import type { Columns } from './listing';
import { printJson } from './output';
import { Table } from './table';
import { printable } from './terminal';
import { shownTime } from './time';

export const LINK_ARGUMENT = 'a short code, or a short URL';

/** A short URL of another deployment is refused, since its code may well name another link here. */
export async function codeOf(typed: string, client: ShortstackClient, flags: ApiFlags): Promise<string> {
  if (!typed.includes('/')) return typed;
  const address = /^https?:\/\//i.test(typed) ? typed : `https://${typed}`;
  const url = urlOf(address);
  const code = url && readVisit(url.pathname).code;
  if (!code) throw new CliError(`${printable(typed)} is neither a short code nor a short URL.`);

  const isAt = (other: string): boolean => new URL(other).host === url.host;
  if (endpointsOf(flags).some(isAt)) return code;
  const { short_url } = await client.getUrl(code);
  if (isAt(short_url)) return code;
  throw new CliError(`${url.host} is not this deployment's domain. If you mean ${short_url}, give its code alone.`);
}

export async function* pagesOf(client: ShortstackClient, query: ListQuery): AsyncGenerator<Link[]> {
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await client.listUrls({ ...query, cursor });
    yield page.urls;
    cursor = page.next_cursor;
  }
}

export const LINK_COLUMNS: Columns<Link> = {
  heading: ['CODE', 'STATUS', 'CREATED', 'TITLE', 'TARGET'],
  row: (link) => [
    link.short_code,
    link.status,
    link.created_at.slice(0, 10),
    clipped(printable(link.title ?? '-'), 24),
    link.original_url,
  ],
};

/** The label and the text of each line of `showLink`. A line with no text is left out. */
function linesOf(link: Link): Record<keyof Link, [label: string, text: string | null] | 'not shown'> {
  return {
    short_code: 'not shown',
    short_url: ['Short URL', link.short_url],
    original_url: ['Target', link.original_url],
    domain: 'not shown',
    forward_path: ['Forwards', link.forward_path ? 'the rest of the path' : null],
    status: ['Status', link.status],
    disabled: 'not shown',
    title: ['Title', link.title],
    tags: ['Tags', link.tags.join(', ')],
    expires_at: ['Expires', shownTime(link.expires_at)],
    created_at: ['Created', shownTime(link.created_at)],
    updated_at: ['Changed', link.updated_at === link.created_at ? null : shownTime(link.updated_at)],
    created_by: ['Owner', link.created_by],
    key_id: ['Key', link.key_id],
    imported_clicks: 'not shown',
  };
}

export function showLink(link: Link, { json }: Flags): Promise<void> {
  if (json) return printJson(link);
  const lines = Object.values(linesOf(link)).filter((line) => line !== 'not shown');
  return new Table().add(lines.flatMap(([label, text]) => (text ? [[label, text]] : [])));
}
