import { toBase62 } from '../core/codes/base62';

/** It shares no factor with 62, so multiplying by it gives each index a code of its own. */
const SCATTER = 1_580_030_173_511n;

/** The n-th seeded link. Its code is longer than a counter's, so no create meets it. */
export function linkAt(index: number): { code: string; url: string } {
  return {
    code: toBase62((BigInt(index + 1) * SCATTER) % 62n ** 7n, 7),
    url: `https://www.example.org/articles/${index}/a-title-of-ordinary-length?utm_source=newsletter&utm_medium=email`,
  };
}

export const logKey = (index: number): string => `cloudfront/bench-${index}.gz`;

export function expectEqual(what: string, actual: unknown, expected: unknown): void {
  if (actual !== expected) throw new Error(`Wrong answer: ${what} is ${actual}, and should be ${expected}.`);
}
