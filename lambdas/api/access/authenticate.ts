import { hashKey, keyIdOf, matchesHash, type Scope } from '../../../core/access/key';
import { Problem } from '../../../core/api/problem';
import type { Services } from '../services';

/** Whoever sent a valid key. */
export class Caller {
  constructor(
    readonly keyId: string,
    readonly owner: string,
    readonly scopes: readonly Scope[],
  ) {}

  get isAdmin(): boolean {
    return this.scopes.includes('admin');
  }

  may(scope: Scope): boolean {
    return this.isAdmin || this.scopes.includes(scope);
  }

  sees({ created_by }: { readonly created_by: string }): boolean {
    return this.isAdmin || created_by === this.owner;
  }

  require(scope: Scope, what: string): void {
    if (this.may(scope)) return;
    throw new Problem('missing_scope', `${what} needs a key with the ${scope} scope.`);
  }
}

const ADMIN = new Caller('admin', 'admin', ['admin']);

const refuse = (detail: string): Problem => new Problem('unauthorized', detail, { 'www-authenticate': 'Bearer' });

async function issuedCaller(id: string, key: string, services: Services): Promise<Caller | undefined> {
  const row = await services.issuedKeys.get(id);
  if (!row || !matchesHash(key, row.hash) || row.revoked_at) return undefined;
  if (row.expires_at && Date.parse(row.expires_at) <= Date.now()) return undefined;
  return new Caller(row.id, row.owner, row.scopes);
}

export async function authenticate(authorization: string | undefined, services: Services): Promise<Caller> {
  const key = /^Bearer +(\S+) *$/i.exec(authorization ?? '')?.[1];
  if (!key) throw refuse('Send a key in the Authorization header, as "Bearer KEY".');
  const id = keyIdOf(key);
  const caller = id === undefined ? undefined : await issuedCaller(id, key, services);
  if (caller) return caller;
  if (matchesHash(key, hashKey(await services.adminKey()))) return ADMIN;
  throw refuse('The key in the Authorization header is unknown, expired or revoked.');
}
