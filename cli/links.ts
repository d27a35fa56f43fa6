import type { ShortstackClient } from '../client/client';
import type { Link, ListQuery } from '../core/api/schemas';
import { readVisit } from '../core/codes/code';
import { urlOf } from '../core/links/hosts';
import type { Flags } from './command';
import { type ApiFlags, endpointsOf } from './connection';
import { CliError } from './exit';
import type { Columns } from './listing';
import { printJson } from './output';
import { clipped, Table } from './table';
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

export function showLink(link: Link, { json }: Flags): Promise<void> {
  if (json) return printJson(link);
  const fields = {
    'Short URL': link.short_url,
    Target: link.original_url,
    Status: link.status,
    Title: link.title,
    Tags: link.tags.join(', '),
    Expires: shownTime(link.expires_at),
    Created: shownTime(link.created_at),
    Changed: link.updated_at !== link.created_at && shownTime(link.updated_at),
    Owner: link.created_by,
    Key: link.key_id,
  };
  return new Table().add(Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}
