import { derivedKey, hashKey, isKeyId, type KeyRow, newKey } from '../../../core/access/key';
import { openCursor, sealCursor } from '../../../core/api/cursor';
import { Problem } from '../../../core/api/problem';
import type { Identity, Key, KeyPage, NewKey } from '../../../core/api/schemas';
import { parseExpiry, parseTime } from '../../../core/api/time';
import { IDEMPOTENCY_MS } from '../../../core/links/writes';
import type { Handler } from '../http/call';
import { json, NO_CONTENT } from '../http/reply';
import { idempotencyKeyIn, keyReused } from '../writes/request';
import { audit } from './audit';

function present({ id, owner, scopes, created_at, expires_at }: KeyRow): Key {
  return { id, owner, scopes: [...scopes], created_at, expires_at: expires_at ?? null };
}

/** The key that an earlier request issued, if this one is a repeat of it. */
function repeated(earlier: KeyRow, wanted: KeyRow): KeyRow {
  const termsOf = ({ owner, scopes, expires_at }: KeyRow): string => JSON.stringify([owner, scopes, expires_at]);
  const isRecent = Date.parse(earlier.created_at) > Date.now() - IDEMPOTENCY_MS;
  if (!isRecent || termsOf(earlier) !== termsOf(wanted)) throw keyReused();
  if (earlier.revoked_at) throw new Problem('key_revoked', 'This request issued a key, which has been revoked since.');
  return earlier;
}

export const createKey: Handler<'createKey'> = async ({ event, body, caller, services }) => {
  const repeatKey = idempotencyKeyIn(event.headers);
  // The caller's own key is part of the seed, so that no other admin can have this one shown.
  const { id, key } = repeatKey
    ? derivedKey(await services.codeSecret(), `${event.headers.authorization}\n${repeatKey}`)
    : newKey();
  const wanted: KeyRow = {
    id,
    hash: hashKey(key),
    owner: body.owner,
    scopes: [...new Set(body.scopes)],
    created_at: new Date().toISOString(),
    expires_at: body.expires_at == null ? undefined : parseTime('expires_at', body.expires_at),
  };
  let stored = repeatKey ? await services.keys.get(id) : undefined;
  if (!stored) {
    if (wanted.expires_at) parseExpiry(wanted.expires_at, Date.now());
    stored = await services.keys.add(wanted);
  }
  if (stored.created_at === wanted.created_at) {
    audit('key.issue', caller, { key_id: id, owner: stored.owner, scopes: stored.scopes });
  }
  return json(201, { ...present(repeated(stored, wanted)), key } satisfies NewKey);
};

export const listKeys: Handler<'listKeys'> = async ({ query, services }) => {
  const secret = await services.codeSecret();
  const { items, more } = await services.keys.page(query.cursor ? openCursor(query.cursor, 'keys', secret) : undefined);
  const last = more ? items.at(-1) : undefined;
  const keys = items.filter(({ revoked_at }) => !revoked_at).map(present);
  return json(200, { keys, next_cursor: last ? sealCursor(last.id, 'keys', secret) : null } satisfies KeyPage);
};

export const revokeKey: Handler<'revokeKey'> = async ({ event, caller, services }) => {
  const id = event.pathParameters?.id ?? '';
  const row = isKeyId(id) ? await services.keys.get(id) : undefined;
  if (!row) throw new Problem('not_found', 'No key has this id.');
  // Also for a key that is revoked here already: the first try may not have reached every region.
  await services.keys.revoke(row, new Date());
  services.issuedKeys.delete(id);
  audit('key.revoke', caller, { key_id: id, owner: row.owner });
  return NO_CONTENT;
};

export const getIdentity: Handler<'getIdentity'> = async ({ caller }) =>
  json(200, { id: caller.keyId, owner: caller.owner, scopes: [...caller.scopes] } satisfies Identity);
