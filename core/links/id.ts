import { codeFault } from '../codes/code';

/** A link's name. A namespace is a separate set of links, in which each code is taken once. */
export interface LinkId {
  readonly namespace: string;
  readonly code: string;
}

export const DEFAULT_NAMESPACE = '';

declare const isKey: unique symbol;

/** A `LinkId` as text. It is the table's key, and it picks the slot, the Valkey entry and what is purged. */
export type LinkKey = string & { readonly [isKey]: true };

/** No code holds this, so no visit to one namespace can spell a key of another. */
const SEPARATOR = ':';

/** In the default namespace the key is the bare code. Stored links depend on this function: it can never change. */
export function keyOf({ namespace, code }: LinkId): LinkKey {
  return (namespace === DEFAULT_NAMESPACE ? code : `${namespace}${SEPARATOR}${code}`) as LinkKey;
}

export function idOf(key: LinkKey): LinkId {
  const end = key.indexOf(SEPARATOR);
  return end > 0
    ? { namespace: key.slice(0, end), code: key.slice(end + 1) }
    : { namespace: DEFAULT_NAMESPACE, code: key };
}

/** Why no link can have this key, for one that may have been written by hand. */
export const keyFault = (key: LinkKey): string | undefined => codeFault(idOf(key).code);
