import { normalCode } from '../../../core/codes/code';
import { urlOf } from '../../../core/links/hosts';
import { RowError } from './values';

const HOST = String.raw`(?:[\p{L}\p{N}-]{1,63}\.){1,10}\p{L}[\p{L}\p{N}-]{1,62}(?::\d+)?`;
const BARE_URL = new RegExp(`^${HOST}([/?#]|$)`, 'u');
const SHORT_URL = new RegExp(
  String.raw`^(?:(?:https?:)?//([^/?#]+)|(${HOST}|localhost(?::\d+)?)(?=/))([^?#]*)(?:[?#].*)?$`,
  'ius',
);

/** Surely a URL, where "links.csv" or "meta.title" only might be. */
export function isWebUrl(cell: string): boolean {
  const text = cell.trim();
  return /^(https?:\/\/|www\.)\S/i.test(text) || BARE_URL.exec(text)?.[1] === '/';
}

export const looksLikeUrl = (cell: string): boolean => isWebUrl(cell) || BARE_URL.test(cell.trim());

export function looksLikeShortUrl(text: string): boolean {
  return !/[?#]/.test(text) && /^\/[^/]+\/?$/.test(SHORT_URL.exec(text)?.[3] ?? '');
}

/** Where a link was found before. */
export interface Address {
  readonly domain?: string;
  /** It may be no valid code. */
  readonly code: string;
}

/** A domain in the one spelling by which it is compared. */
export const domainOf = (text: string): string =>
  urlOf(/^https?:\/\//i.test(text) ? text : `https://${text}`)?.host ?? text.toLowerCase();

/** Reads a short URL with or without its scheme, a path such as `/menu/`, or a code alone. */
export function readAddress(text: string): Address {
  // An apostrophe keeps "00123" text in a spreadsheet, and no code starts with one.
  const typed = text.replace(/^'/, '');
  const [, host, bareHost, path = typed] = SHORT_URL.exec(typed) ?? [];
  const domain = host ?? bareHost;
  try {
    const code = normalCode(decodeURIComponent(path.replace(/^\/|\/$/g, '')));
    return { domain: domain && domainOf(domain), code };
  } catch {
    throw new RowError('has a malformed percent-escape');
  }
}
