import type { CreateRequest } from '../../../core/api/schemas';
import { parseAlias } from '../../../core/codes/code';
import { hashInputs, isSameLink } from '../../../core/codes/hash-code';
import { type Draft, type LinkRow, type Row, rowOf } from '../../../core/links/row';
import { following } from '../../../core/links/writes';
import { audit } from '../access/audit';
import {
  aliasCandidates,
  type Candidates,
  counterCandidates,
  hashCandidates,
  randomCandidates,
} from '../codes/candidates';
import type { Actor } from '../http/call';
import type { Services } from '../services';
import type { WriteRequest } from '../writes/request';
import { type Decide, linkOf, writeOnce } from '../writes/write-once';
import { asRequested, draftOf } from './draft';

export interface Created {
  /** 200 where an existing link is returned. */
  readonly status: 200 | 201;
  readonly row: LinkRow;
}

function candidatesFor(draft: Draft, { alias, length }: CreateRequest, services: Services): Candidates {
  const { hashLength, randomLength } = services.settings.codes;
  switch (draft.strategy) {
    case 'counter':
      return counterCandidates(services);
    case 'hash':
      return hashCandidates(hashInputs(draft), length ?? hashLength, services);
    case 'random':
      return randomCandidates(length ?? randomLength, services);
    case undefined:
      return aliasCandidates(parseAlias(alias ?? ''));
  }
}

/** A deleted alias is free for its own owner, unless it was blocked. */
function mayReuse(holder: Row, draft: Draft, { caller }: Actor): boolean {
  if (draft.strategy || !holder.deleted || holder.created_by !== draft.created_by) return false;
  if (holder.blocked && !caller.isAdmin) return false;
  // It retargets a code that may be in print, which a key that only creates must not be able to do.
  caller.require('update', 'Using a deleted alias again');
  return true;
}

/** What to do about the row, if any, that has the code tried last. */
async function stepsFor(body: CreateRequest, request: WriteRequest, actor: Actor): Promise<Decide> {
  const checked = await draftOf(body, request.id, actor);
  const nextCode = candidatesFor(checked, body, actor.services);
  return async (holder, open) => {
    const draft = { ...checked, link_id: open?.link_id ?? checked.link_id };
    if (!holder) return { status: 201, write: rowOf(draft, open?.short_code ?? (await nextCode())) };
    if (mayReuse(holder, draft, actor)) {
      const reused = rowOf({ ...draft, reused_at: new Date().toISOString() }, holder.short_code);
      return { status: 201, write: following(holder, reused) };
    }
    if (draft.strategy === 'hash' && !holder.deleted && isSameLink(holder, draft, Date.now())) return { keep: holder };
    if (draft.strategy) actor.services.metrics.report('CodeCollisions');
    return { status: 201, write: rowOf(draft, await nextCode(holder)) };
  };
}

/** Claims the first free candidate. An owner that cannot be reached ends the attempt: it might hold the same link. */
export async function createLink(body: CreateRequest, request: WriteRequest, actor: Actor): Promise<Created> {
  const { caller, services } = actor;
  let steps: Decide | undefined;
  // The body is checked only if there is something left to do: its expiry may have passed since it was first sent.
  const outcome = await writeOnce(request, services.links, async (holder, open) => {
    steps ??= await stepsFor(body, request, actor);
    return steps(holder, open);
  });
  const link = linkOf(outcome);
  if (outcome.written) audit('link.create', caller, { short_code: link.short_code, owner: link.created_by });

  const { status, version = 1 } = outcome;
  const mayShow = link.version === version || (caller.may('read') && caller.sees(link));
  return { status, row: mayShow ? link : asRequested(link, body, version) };
}
