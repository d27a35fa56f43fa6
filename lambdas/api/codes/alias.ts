import { Problem } from '../../../core/api/problem';
import type { CreateRequest } from '../../../core/api/schemas';
import { foldedCode, parseAlias } from '../../../core/codes/code';
import type { Domain } from '../../../core/links/domains';
import { keyOf } from '../../../core/links/id';
import type { Actor } from '../http/call';
import type { Candidates } from './candidates';

const taken = (): Problem => new Problem('alias_taken', 'alias is taken.');

/** An alias is its own one candidate. Where case is folded, that is its lower case. */
export function aliasCandidates(
  request: CreateRequest,
  domain: Domain,
  { caller, services }: Actor,
  isInUse = false,
): Candidates {
  const typed = parseAlias(request.alias ?? '', isInUse);
  const folded = domain.foldCase ? foldedCode(typed) : typed;
  const wanted = request.keep_case ? typed : parseAlias(folded, isInUse);
  const rowAt = (code: string) => services.links.get(keyOf({ namespace: domain.id, code }));
  return async (holder) => {
    if (holder) throw taken();
    // A link from before folding, or a generated one, may have this very spelling. Visitors who type it get that link.
    if (folded === typed || (await rowAt(typed))) return typed;
    // The exact spelling wins a visit, so it would take the visitors of an alias in lower case.
    const shadowed = wanted === typed ? await rowAt(folded) : undefined;
    if (shadowed && !shadowed.strategy && !caller.isAdmin && (shadowed.blocked || !caller.sees(shadowed)))
      throw taken();
    return wanted;
  };
}
