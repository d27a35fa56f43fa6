import { Problem } from '../../../core/api/problem';
import type { CreateRequest } from '../../../core/api/schemas';
import { parseExpiry, parseTime } from '../../../core/api/time';
import { allowsHost, hostOf } from '../../../core/links/hosts';
import { type Draft, type LinkRow, type Strategy, tagsField, targetFields } from '../../../core/links/row';
import { parseTarget, refuseOwnDomain, type Target } from '../../../core/links/target';
import type { Actor } from '../http/call';
import type { Services } from '../services';
import { randomId } from '../writes/request';

const IMPORT_FIELDS = ['created_at', 'updated_at', 'created_by', 'imported_clicks', 'blocked'] as const;

/** An export's times may have been read in the wrong zone, but not by more than this. */
const CLOCK_SLACK_MS = 24 * 3600_000;

/** A target that this deployment accepts. */
export async function acceptedTarget(typed: string, services: Services): Promise<Target> {
  const target = parseTarget(typed);
  refuseOwnDomain(target, await services.origins());
  if (allowsHost(services.hostRules, hostOf(target.location))) return target;
  throw new Problem('host_not_allowed', 'original_url is on a host that this shortener does not link to.');
}

function strategyOf({ alias, strategy, length }: CreateRequest, byDefault: Strategy): Strategy | undefined {
  if (alias != null) {
    if (strategy == null && length == null) return undefined;
    throw new Problem('invalid_request', 'alias is the code itself, so it goes with neither strategy nor length.');
  }
  const chosen = strategy ?? byDefault;
  if (chosen === 'counter' && length != null) {
    throw new Problem('invalid_request', 'length goes with the strategies hash and random, not with counter.');
  }
  return chosen;
}

function pastTime(field: string, typed: string | null | undefined, now: Date): string {
  const time = typed == null ? now.toISOString() : parseTime(field, typed);
  if (Date.parse(time) <= now.getTime() + CLOCK_SLACK_MS) return time;
  throw new Problem('invalid_time', `${field} is in the future.`);
}

function expiryOf({ created_at, expires_at }: CreateRequest, now: Date, importing: boolean): string | undefined {
  if (expires_at == null) return undefined;
  // An imported link may have expired already.
  return importing || created_at != null ? parseTime('expires_at', expires_at) : parseExpiry(expires_at, now.getTime());
}

/** What a request says of its link, as it is stored. */
function contentOf(request: CreateRequest, target: Target) {
  return {
    ...targetFields(target),
    title: request.title || undefined,
    tags: tagsField(request.tags),
    disabled: request.disabled || undefined,
    blocked: request.blocked || undefined,
  };
}

/** The link that a request asks for, checked. */
export async function draftOf(
  request: CreateRequest,
  write_id: string,
  { caller, services }: Actor,
  importing = false,
): Promise<Draft> {
  for (const field of IMPORT_FIELDS) if (request[field] != null) caller.require('admin', field);
  const target = await acceptedTarget(request.original_url, services);
  const now = new Date();
  return {
    ...contentOf(request, target),
    created_at: pastTime('created_at', request.created_at, now),
    updated_at: pastTime('updated_at', request.updated_at, now),
    expires_at: expiryOf(request, now, importing),
    created_by: request.created_by ?? caller.owner,
    key_id: caller.keyId,
    imported_clicks: request.imported_clicks || undefined,
    strategy: strategyOf(request, importing ? 'hash' : services.settings.codes.strategy),
    link_id: randomId(),
    write_id,
  };
}

/** A link as its create made it, for a caller who may not learn what has become of it. */
export function asRequested(link: LinkRow, request: CreateRequest, version: number): LinkRow {
  const expires_at = expiryOf(request, new Date(), true);
  const content = contentOf(request, parseTarget(request.original_url));
  return { ...link, ...content, expires_at, updated_at: link.created_at, version };
}
