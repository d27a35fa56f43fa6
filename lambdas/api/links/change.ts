import { isDeepStrictEqual } from 'node:util';
import { Problem } from '../../../core/api/problem';
import { LinkQuery } from '../../../core/api/schemas';
import {
  ADMIN_FIELDS,
  checkContent,
  checkLifetime,
  FIELD_NAMES,
  type FieldName,
  storedChange,
} from '../../../core/links/fields';
import { hasUnknownGuard } from '../../../core/links/guards';
import { type LinkRow, type Row, revives, tombstoneOf } from '../../../core/links/row';
import { following } from '../../../core/links/writes';
import { audit } from '../access/audit';
import type { Call, Handler } from '../http/call';
import { NO_CONTENT } from '../http/reply';
import { validateQuery } from '../http/validate';
import { idempotencyKeyIn, WriteRequest } from '../writes/request';
import { type Decide, linkOf, type Outcome, writeOnce } from '../writes/write-once';
import { etagOf, keyIn, linkReply, visibleLink } from './read';

export const editUrl: Handler<'editUrl'> = async (call) => {
  const { body, caller, services } = call;
  for (const name of ADMIN_FIELDS) if (body[name] !== undefined) caller.require('admin', name);
  let fields: FieldName[] = [];

  const outcome = await changeLink(call, async (before) => {
    const after = await edited(before, call);
    fields = FIELD_NAMES.filter((name) => !isDeepStrictEqual(before[name], after[name]));
    return fields.length > 0 ? after : before;
  });
  const link = visibleLink(linkOf(outcome), caller);
  if (outcome.written) {
    const { short_code, disabled = false, blocked = false } = link;
    audit('link.edit', caller, { short_code, fields, disabled, blocked });
  }
  return linkReply(200, link, services);
};

export const deleteUrl: Handler<'deleteUrl'> = async (call) => {
  const { written } = await changeLink(call, tombstoneOf);
  if (written) audit('link.delete', call.caller, { short_code: written.short_code });
  return NO_CONTENT;
};

async function edited(link: LinkRow, { body, caller, services }: Call<'editUrl'>): Promise<LinkRow> {
  // Otherwise the owner could change what an admin is about to unblock.
  if (link.blocked && !caller.isAdmin) throw new Problem('link_blocked', 'An admin has blocked this link.');
  const change = await storedChange(body);
  const after = { ...link, ...change };
  if (hasUnknownGuard(link) && !(after.disabled || after.blocked)) {
    throw new Problem('unavailable', 'A later release has restricted this link, so this one can only take it down.');
  }
  const policy = await services.policy();
  checkContent(change, { ...policy, now: Date.now() });
  checkLifetime(after);
  // Its host may have been denied since the target was set.
  if (revives(link, after)) checkContent(after, { ...policy, routing: true });
  return after;
}

function requireMatch(ifMatch: string, row: LinkRow): void {
  // A proxy that compresses an answer weakens its ETag.
  const tags = ifMatch.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
  if (tags.includes('*') || tags.includes(etagOf(row))) return;
  throw new Problem('stale_version', `If-Match is not the link's ETag, which is now ${etagOf(row)}.`);
}

/** Writes what `change` makes of a link, unless that is the link itself. It is asked again if another write wins. */
async function changeLink(
  call: Call<'editUrl' | 'deleteUrl'>,
  change: (link: LinkRow) => Row | Promise<Row>,
): Promise<Outcome> {
  const { event, body, caller, services } = call;
  // Among several namespaces, a misspelt `domain` would change another link.
  if ((await services.domains()).all.length > 1) validateQuery(LinkQuery, event.rawQueryString);
  const key = await keyIn(call);
  const ifMatch = event.headers['if-match'];
  const request = await WriteRequest.open(idempotencyKeyIn(event.headers), [event.routeKey, key, ifMatch, body], call);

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
  return writeOnce(request, services.links, decide, key);
}
