import { Problem } from '../api/problem';

export const MAX_CODE_LENGTH = 100;

const RESERVED = new Set(['urls', 'robots.txt', 'favicon.ico']);

/** Most codes are of this kind, and spare a cold start the compiling of Unicode's classes. */
const PLAIN = /^[0-9A-Za-z][\w-]*$/;

const firstForeignCharacter = (text: string): number => text.search(/[^\p{L}\p{M}\p{Nd}_.-]/u);
const firstLetterOrDigit = (text: string): number => text.search(/[\p{L}\p{Nd}]/u);

/** Why no link can have this code, which must be in NFC, or nothing if one can. */
export function codeFault(code: string): string | undefined {
  if (code === '') return 'is empty';
  if (code.length > 2 * MAX_CODE_LENGTH || [...code].length > MAX_CODE_LENGTH) {
    return `is longer than ${MAX_CODE_LENGTH} characters`;
  }
  if (RESERVED.has(code)) return 'is reserved';
  if (PLAIN.test(code)) return undefined;
  if (firstForeignCharacter(code) >= 0) return 'may hold only letters, digits, "-", "_" and inner dots';
  if (firstLetterOrDigit(code) !== 0) return 'must start with a letter or a digit';
  if (code.endsWith('.')) return 'must not end with a dot';
  return undefined;
}

/**
 * A letter or mark that shows nothing would let an alias pass for another. Stored links may have one, so this is no
 * part of `codeFault`. Unicode calls most of them ignorable; the rest are two blank hieroglyphs and the Khitan filler.
 */
function invisibleFault(alias: string): string | undefined {
  const point = /[\p{Default_Ignorable_Code_Point}\u{13441}\u{13442}]|\u{16fe4}/u.exec(alias)?.[0].codePointAt(0);
  if (point === undefined) return undefined;
  return `holds U+${point.toString(16).toUpperCase().padStart(4, '0')}, a character that shows nothing`;
}

/** An alias as it is stored. One that `isInUse` already, here or elsewhere, must be kept however it looks. */
export function parseAlias(typed: string, isInUse = false): string {
  const alias = typed.normalize('NFC');
  const fault = (isInUse ? undefined : invisibleFault(alias)) ?? codeFault(alias);
  if (fault) throw new Problem('invalid_alias', `alias ${fault}.`);
  return alias;
}

/** The one spelling of a code that CloudFront may keep, so that one purge is enough. */
export function canonicalPath(code: string): string {
  return `/${encodeURIComponent(code)}`;
}

export type VisitedPath =
  | { readonly code: string; readonly canonical: boolean }
  | { readonly code?: undefined; readonly status: 400 | 404; readonly cause: string };

function withoutAsciiEnding(text: string): string {
  let end = text.length;
  while (end > 0 && /[^\w\x80-\uffff-]/.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** Takes off what a message leaves after a link: whatever no code can end with, and the marks that belong to that. */
function withoutEnding(typed: string): string {
  const text = withoutAsciiEnding(typed);
  const end = PLAIN.test(text) ? -1 : firstForeignCharacter(text);
  if (end <= 0) return text;
  const ending = text.slice(end);
  return /[_-]/.test(ending) || firstLetterOrDigit(ending) >= 0 ? text : withoutAsciiEnding(text.slice(0, end));
}

/** Finds the code in the raw path of a visit. */
export function readVisit(path: string): VisitedPath {
  let decoded: string;
  try {
    decoded = decodeURIComponent(path);
  } catch {
    return { status: 400, cause: 'The address has a malformed percent-escape.' };
  }
  const code = withoutEnding(decoded.slice(1).normalize('NFC'));
  if (codeFault(code)) return { status: 404, cause: 'There is no link at this address.' };
  return { code, canonical: path === canonicalPath(code) };
}
