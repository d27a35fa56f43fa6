import { SLOT_COUNT, slotOf } from '../regions/slots';
import { ALPHABET, codeSpace, toBase62 } from './base62';
import { permute } from './permutation';

const SLOTS = BigInt(SLOT_COUNT);

/** How many codes of one length fall in a slot. */
export function slotShare(slot: number, length: number): bigint {
  return (codeSpace(length) - BigInt(slot) + SLOTS - 1n) / SLOTS;
}

export interface CounterSpace {
  readonly slot: number;
  /** The length of the first codes. They grow by one each time that the slot's share runs out. */
  readonly length: number;
  readonly secret: string;
}

/** The code for a counter's number. Different numbers give different codes, in an order that only the secret tells. */
export function counterCode(number: bigint, { slot, length, secret }: CounterSpace): string {
  const share = slotShare(slot, length);
  if (number >= share) return counterCode(number - share, { slot, length: length + 1, secret });
  return toBase62(permute(number, share, `${secret}:counter:${slot}`) * SLOTS + BigInt(slot), length);
}

/** Any of the slot's codes of that length, each as likely as the next. */
export function randomCode(slot: number, length: number, randomBelow: (limit: number) => number): string {
  for (;;) {
    const code = Array.from({ length }, () => ALPHABET.charAt(randomBelow(ALPHABET.length))).join('');
    if (slotOf(code) === slot) return code;
  }
}
