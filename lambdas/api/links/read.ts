import { isDeepStrictEqual } from 'node:util';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { Problem } from '../../../core/api/problem';
import { type LinkRow, revives, tombstoneOf } from '../../../core/links/row';
import { audit } from '../access/audit';
import type { Handler } from '../http/call';
import { json, NO_CONTENT, type Reply } from '../http/reply';
import type { Services } from '../services';
import { idempotencyKeyIn, WriteRequest } from '../writes/request';
import { linkOf } from '../writes/write-once';
import { changeLink, etagOf, fieldsOf, findLink, visibleLink } from './change';
import { createLink } from './create';
import { acceptedTarget } from './draft';
import { present } from './present';

/** API Gateway has decoded it. */
export const codeIn = (event: APIGatewayProxyEventV2): string => event.pathParameters?.short_code ?? '';

async function linkReply(status: number, row: LinkRow, services: Services): Promise<Reply> {
  return json(status, await present(row, services), { etag: etagOf(row) });
}

export const createUrl: Handler<'createUrl'> = async (call) => {
  const request = await WriteRequest.open(idempotencyKeyIn(call.event.headers), call.body, call);
  const { status, row } = await createLink(call.body, request, call);
  return linkReply(status, row, call.services);
};

export const getUrl: Handler<'getUrl'> = async (call) =>
  linkReply(200, await findLink(codeIn(call.event), call), call.services);

export const editUrl: Handler<'editUrl'> = async (call) => {
  const { event, body, caller, services } = call;
  if (body.blocked !== undefined) caller.require('admin', 'blocked');
  let differences: string[] = [];

  const outcome = await changeLink(codeIn(event), call, async (link) => {
    // Otherwise the owner could change what an admin is about to unblock.
    if (link.blocked && !caller.isAdmin) throw new Problem('link_blocked', 'An admin has blocked this link.');
    const fields = await fieldsOf(body, call);
    const edited = { ...link, ...fields };
    // Its host may have been denied since the target was set.
    if (revives(link, edited)) await acceptedTarget(edited.original_url, services);
    differences = (Object.keys(fields) as (keyof LinkRow)[]).filter(
      (name) => !isDeepStrictEqual(link[name], edited[name]),
    );
    return differences.length > 0 ? edited : link;
  });
  const link = visibleLink(linkOf(outcome), caller);
  if (outcome.written) {
    const { short_code, disabled = false, blocked = false } = link;
    audit('link.edit', caller, { short_code, fields: differences, disabled, blocked });
  }
  return linkReply(200, link, services);
};

export const deleteUrl: Handler<'deleteUrl'> = async (call) => {
  const { written } = await changeLink(codeIn(call.event), call, tombstoneOf);
  if (written) audit('link.delete', call.caller, { short_code: written.short_code });
  return NO_CONTENT;
};
