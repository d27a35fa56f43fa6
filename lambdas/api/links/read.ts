import type { Caller } from '../../../core/access/caller';
import { Problem } from '../../../core/api/problem';
import type { Link } from '../../../core/api/schemas';
import { codeFault } from '../../../core/codes/code';
import { DEFAULT_NAMESPACE, keyOf, type LinkKey } from '../../../core/links/id';
import { presentLink } from '../../../core/links/present';
import type { LinkRow, Row } from '../../../core/links/row';
import type { Handler, LinkCall } from '../http/call';
import { json, type Reply } from '../http/reply';
import type { Services } from '../services';

export const getUrl: Handler<'getUrl'> = async (call) => linkReply(200, await findLink(call), call.services);

/** The link that a request's path names. API Gateway has decoded it. */
export function keyIn({ event }: LinkCall): LinkKey {
  const code = (event.pathParameters?.short_code ?? '').normalize('NFC');
  const fault = codeFault(code);
  if (fault) throw new Problem('not_found', `short_code ${fault}, so no link has it.`);
  return keyOf({ namespace: DEFAULT_NAMESPACE, code });
}

/** Another owner's link is as unknown as one that never was. */
export function visibleLink(row: Row | undefined, caller: Caller): LinkRow {
  if (row && !row.deleted && caller.sees(row)) return row;
  throw new Problem('not_found', 'No link has this short_code.');
}

export async function findLink(call: LinkCall): Promise<LinkRow> {
  return visibleLink(await call.services.links.get(keyIn(call)), call.caller);
}

export async function present(row: LinkRow, services: Services): Promise<Link> {
  const [origin = ''] = await services.origins();
  return presentLink(row, origin, Date.now());
}

export const etagOf = (row: Row): string => `"${row.version}"`;

export async function linkReply(status: number, row: LinkRow, services: Services): Promise<Reply> {
  return json(status, await present(row, services), { etag: etagOf(row) });
}
