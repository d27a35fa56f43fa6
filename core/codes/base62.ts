export const ALPHABET = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

/** How many codes have exactly `length` characters. */
export function codeSpace(length: number): bigint {
  return 62n ** BigInt(length);
}

/** Spells `value`, padded on the left to `length` digits. */
export function toBase62(value: bigint, length = 1): string {
  if (value < 0n) throw new RangeError(`${value} is negative, so it has no base62 form`);
  let digits = '';
  for (let rest = value; rest > 0n; rest /= 62n) digits = ALPHABET.charAt(Number(rest % 62n)) + digits;
  return digits.padStart(length, '0');
}
