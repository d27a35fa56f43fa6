import { Problem } from '../../../core/api/problem';
import type { EditRequest } from '../../../core/api/schemas';
import { parseExpiry } from '../../../core/api/time';
import { codeFault } from '../../../core/codes/code';
import { type LinkRow, type Row, tagsField, targetFields } from '../../../core/links/row';
import { following } from '../../../core/links/writes';
import type { Caller } from '../access/authenticate';
import type { Actor, Call } from '../http/call';
import { idempotencyKeyIn, WriteRequest } from '../writes/request';
import { type Decide, type Outcome, writeOnce } from '../writes/write-once';
import { acceptedTarget } from './draft';

export const etagOf = (row: Row): string => `"${row.version}"`;

function checkedCode(typed: string): string {
  const code = typed.normalize('NFC');
  const fault = codeFault(code);
  if (fault) throw new Problem('not_found', `short_code ${fault}, so no link has it.`);
  return code;
}

/** Another owner's link is as unknown as one that never was. */
export function visibleLink(row: Row | undefined, caller: Caller): LinkRow {
  if (row && !row.deleted && caller.sees(row)) return row;
  throw new Problem('not_found', 'No link has this short_code.');
}

export async function findLink(typedCode: string, { caller, services }: Actor): Promise<LinkRow> {
  return visibleLink(await services.links.get(checkedCode(typedCode)), caller);
}

function requireMatch(ifMatch: string, row: LinkRow): void {
  // A proxy that compresses an answer weakens its ETag.
  const tags = ifMatch.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
  if (tags.includes('*') || tags.includes(etagOf(row))) return;
  throw new Problem('stale_version', `If-Match is not the link's ETag, which is now ${etagOf(row)}.`);
}

/** Writes what `change` makes of a link, unless that is the link itself. It is asked again if another write wins. */
export async function changeLink(
  typedCode: string,
  call: Call<'editUrl' | 'deleteUrl'>,
  change: (link: LinkRow) => Row | Promise<Row>,
): Promise<Outcome> {
  const { event, body, caller, services } = call;
  const code = checkedCode(typedCode);
  const ifMatch = event.headers['if-match'];
  const request = await WriteRequest.open(idempotencyKeyIn(event.headers), [event.routeKey, code, ifMatch, body], call);

  const decide: Decide = async (row) => {
    // The request is for the link that it first met, not for one that has taken over the alias since.
    const isReplaced = request.plan !== undefined && request.plan.link_id !== row?.link_id;
    const link = visibleLink(isReplaced ? undefined : row, caller);
    if (ifMatch !== undefined) requireMatch(ifMatch, link);
    const changed = await change(link);
    if (changed === link) return { keep: link };
    const stamp = { updated_at: new Date().toISOString(), write_id: request.id };
    return { status: 200, write: following(link, { ...changed, ...stamp }) };
  };
  return writeOnce(request, services.links, decide, code);
}

/** The fields that an edit sets. `undefined` removes one. */
export async function fieldsOf(edit: EditRequest, { services }: Actor): Promise<Partial<LinkRow>> {
  const { original_url, expires_at, title, tags, disabled, blocked } = edit;
  return {
    ...(original_url !== undefined && targetFields(await acceptedTarget(original_url, services))),
    ...(expires_at !== undefined && {
      expires_at: expires_at === null ? undefined : parseExpiry(expires_at, Date.now()),
    }),
    ...(title !== undefined && { title: title || undefined }),
    ...(tags !== undefined && { tags: tagsField(tags) }),
    ...(disabled !== undefined && { disabled: disabled || undefined }),
    ...(blocked !== undefined && { blocked: blocked || undefined }),
  };
}
