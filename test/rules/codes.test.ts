import fc from 'fast-check';
import { ALPHABET, toBase62 } from '../../core/codes/base62';
import { canonicalPath, codeFault, foldedCode, normalCode, parseAlias } from '../../core/codes/code';
import { candidatesFor, readVisit } from '../../core/codes/path';
import { permute } from '../../core/codes/permutation';
import { counterCode, slotShare } from '../../core/codes/slot-code';
import { slotOf } from '../../core/regions/slots';
import { holds } from '../support/property';

const numberOf = (code) => [...code].reduce((value, digit) => value * 62n + BigInt(ALPHABET.indexOf(digit)), 0n);
const slots = fc.integer({ min: 0, max: 7 });
const secrets = fc.string({ minLength: 1 });
const range = (from, count) => Array.from({ length: count }, (_, index) => from + BigInt(index));

describe('base62', () => {
  test('a billion is 15ftgG', () => {
    expect(toBase62(1_000_000_000n)).toBe('15ftgG');
  });

  test('a number of any size can be read back, whatever its padding', () => {
    holds(fc.bigInt(0n, 2n ** 256n), fc.integer({ min: 1, max: 50 }), (value, length) => {
      const code = toBase62(value, length);
      expect(numberOf(code)).toBe(value);
      expect(code.length).toBe(Math.max(length, toBase62(value).length));
    });
  });

  test("a code's slot is its value modulo 8", () => {
    holds(fc.bigInt(0n, 2n ** 130n), (value) => slotOf(toBase62(value)) === Number(value % 8n));
  });
});

describe('the permutation', () => {
  test('maps the numbers below a size onto themselves, one to one', () => {
    holds(fc.integer({ min: 1, max: 24 }), secrets, (size, secret) => {
      const all = range(0n, size);
      expect(all.map((index) => permute(index, BigInt(size), secret)).sort((a, b) => Number(a - b))).toEqual(all);
    });
  });

  test("uses every code of a slot's share once before codes grow", () => {
    const share = Number(slotShare(5, 2));
    const codes = range(0n, share + 1).map((number) => counterCode(number, { slot: 5, length: 2, secret: 's' }));
    const ofTheSlot = range(0n, 62 * 62).flatMap((value) => (value % 8n === 5n ? [toBase62(value, 2)] : []));
    expect(codes.slice(0, share).sort()).toEqual(ofTheSlot.sort());
    expect(codes[share]).toHaveLength(3);
  });

  test('steps from 6 to 7 characters without a repeat, inside the slot', () => {
    holds(slots, secrets, (slot, secret) => {
      const codes = range(slotShare(slot, 6) - 3n, 6).map((number) => counterCode(number, { slot, length: 6, secret }));
      expect(codes.map((code) => code.length)).toEqual([6, 6, 6, 7, 7, 7]);
      expect(new Set(codes).size).toBe(6);
      expect(codes.map(slotOf)).toEqual(Array(6).fill(slot));
    });
  });

  test('tells neighbours apart beyond 2^53', () => {
    holds(fc.bigInt(2n ** 53n, 2n ** 80n), slots, secrets, (from, slot, secret) => {
      const codes = range(from, 4).map((number) => counterCode(number, { slot, length: 6, secret }));
      expect(new Set(codes).size).toBe(4);
      expect(codes.map(slotOf)).toEqual(Array(4).fill(slot));
    });
  });

  test('hides order, and depends on the secret', () => {
    const codes = (secret) => range(0n, 1000).map((number) => counterCode(number, { slot: 0, length: 6, secret }));
    const values = codes('one').map(numberOf);
    const rises = values.slice(1).filter((value, index) => value > values[index]).length;
    expect(Math.abs(rises - 500)).toBeLessThan(50);
    expect(new Set([...codes('one'), ...codes('two')]).size).toBe(2000);
  });
});

describe('aliases', () => {
  test('whatever is accepted is reached by its canonical path, and by that path with punctuation', () => {
    const characters = fc.constantFrom(...'aZ09-_./éñ報名Ωß٣𝐀', 'e\u0301', '\u0301');
    holds(fc.string({ unit: characters, minLength: 1, maxLength: 20 }), (typed) => {
      fc.pre(!codeFault(typed.normalize('NFC')));
      const code = parseAlias(typed);
      expect(readVisit(canonicalPath(code))).toEqual({ code, canonical: true });
      for (const suffix of [
        '/',
        '.',
        ',',
        ')',
        '!',
        ').',
        ']',
        '"',
        '>',
        '。',
        '.”',
        '\u200b',
        '\u00a0',
        ' ',
        '\n',
        '\u200d',
        ' ❤\ufe0f',
        '!🙂',
      ]) {
        expect(readVisit(`/${encodeURIComponent(typed)}${encodeURI(suffix)}`)).toEqual({ code, canonical: false });
      }
    });
  });

  test.each([
    ['', 'is empty'],
    ['a'.repeat(101), 'longer than 100'],
    ['a/b/c/d/e/f', 'more than 5 parts'],
    ['/a', 'start or end with a slash'],
    ['a/', 'start or end with a slash'],
    ['a//b', 'two in a row'],
    ['a/../b', 'start with'],
    ['a./b', 'end with a dot'],
    ['urls/a', 'starts with a reserved word'],
    ['_/health', 'start with'],
    ['a~b', 'only letters'],
    ['a:b', 'only letters'],
    ['a b', 'only letters'],
    ['100%', 'only letters'],
    ['_health', 'start with'],
    ['.well-known', 'start with'],
    ['end.', 'end with a dot'],
    ['urls', 'reserved'],
    ['robots.txt', 'reserved'],
    ['favicon.ico', 'reserved'],
  ])('%j is refused because it %s', (alias, cause) => {
    expect(() => parseAlias(alias)).toThrow(cause);
  });

  test.each(['/a//b', '/a]b', '/a。b', '/a。報', '/a/_', '/a)-', '/。a', '/。', '/]', '/urls]'])(
    '%s is not cut down to a code',
    (path) => expect(readVisit(encodeURI(path))).toMatchObject({ status: 404 }),
  );

  test.each(['FE0F', '034F', '3164', '115F', 'FFA0', '17B4', '180B', 'E0100', '13441', '16FE4'])(
    'U+%s shows nothing, so a new alias may not hold it, while a stored one is reached',
    (hex) => {
      const invisible = String.fromCodePoint(Number.parseInt(hex, 16));
      for (const code of [`login${invisible}`, `log${invisible}in`]) {
        expect(() => parseAlias(code)).toThrow(`alias holds U+${hex}, a character that shows nothing.`);
        expect(readVisit(canonicalPath(code))).toEqual({ code, canonical: true });
      }
    },
  );

  test.each(['हिन्दी', 'ที่นี่', '한글', 'مَرْحَبًا', 'Việt'])('the marks of %s show, and are accepted', (alias) => {
    expect(parseAlias(alias)).toBe(alias.normalize('NFC'));
  });

  test('the limit counts characters, not UTF-16 units', () => {
    expect(parseAlias('𝐀'.repeat(100))).toBe('𝐀'.repeat(100));
  });

  test('slots are pinned, since stored links depend on them', () => {
    expect(['15ftgG', 'launch', 'spring-sale', '報名', 'a.b_c'].map(slotOf)).toEqual([0, 3, 2, 3, 4]);
  });
});

describe('emoji and joiners', () => {
  const EMOJI = ['🙂', '❤️', '©️', 'Ⓜ️', '👍🏽', '☝🏽', '🇳🇿', '👨‍👩‍👧', '❤️‍🔥', '🏳️‍⚧️', '⛹🏽‍♂️', '🏴󠁧󠁢󠁳󠁣󠁴󠁿'];

  test.each(EMOJI)('%s is one alias, with its selectors, without them or with too many', (emoji) => {
    const bare = emoji.replaceAll('\ufe0f', '');
    expect(readVisit(canonicalPath(emoji))).toEqual({ code: emoji, canonical: true });
    for (const typed of [emoji, bare, bare.replace(/\p{ExtPict}/gu, '$&\ufe0f\ufe0f')]) {
      expect([parseAlias(typed), foldedCode(`A${typed}`)]).toEqual([emoji, `a${emoji}`]);
      expect(readVisit(`/${encodeURIComponent(typed)}.`).code).toBe(emoji);
    }
  });

  test.each(['می\u200cخواهم', 'क्\u200dष', 'ශ්\u200dරී', '1\ufe0f\u20e3'])('%s needs what it does not show', (alias) => {
    expect(parseAlias(alias)).toBe(alias);
    expect(readVisit(canonicalPath(alias))).toEqual({ code: alias, canonical: true });
  });

  test.each([
    ['log\u200din', 'U+200D, a character that shows nothing'],
    ['log\u200cin', 'U+200C, a character that shows nothing'],
    ['ا\u200cب', 'U+200C, a character that shows nothing'],
    ['🙂\u200d🙂', 'U+200D, a character that shows nothing'],
    ['🙂\u{e0067}', 'U+E0067, a character that shows nothing'],
    ['🇳', 'U+1F1F3, which is no whole emoji'],
    ['🙂\u200d'.repeat(200_000), 'longer than 100'],
  ])('alias %# is refused', (alias, cause) => {
    expect(() => parseAlias(alias)).toThrow(cause);
  });

  test('whatever an import may store is reached by its canonical path', () => {
    const unit = fc.constantFrom(...'a/🙂❤☝🏽🇳', '\ufe0f', '\ufe0f', '\ufe0e', '\u200d', '\u0301');
    holds(fc.string({ unit, minLength: 1, maxLength: 6 }), (typed) => {
      fc.pre(!codeFault(normalCode(typed)));
      const code = parseAlias(typed, true);
      expect(readVisit(canonicalPath(code))).toEqual({ code, canonical: true });
    });
  });
});

test('every character that the first release took in a code still leads to that code first', () => {
  const allowed = /[\p{L}\p{M}\p{Nd}_.-]/u;
  const characters = Array.from({ length: 0xe0200 }, (_, point) => String.fromCodePoint(point)).filter((each) =>
    allowed.test(each),
  );
  // The ideographs and Hangul syllables are most of them, and all alike.
  const codes = characters
    .filter((each, index) => index % 100 === 0 || !/[\p{Ideo}\p{sc=Hang}]/u.test(each))
    .flatMap((each) => [each, `a${each}`, `a${each}\ufe0f`, `${each}\u20e3`])
    .map((code) => code.normalize('NFC'))
    .filter((code) => /^[\p{L}\p{Nd}].*(?<!\.)$/u.test(code));
  const isReached = (code) => {
    const [first] = candidatesFor(`/${encodeURIComponent(code)}`, true);
    return first?.code === code && first.canonical;
  };
  expect(codes.length).toBeGreaterThan(50_000);
  expect(codes.filter((code) => !isReached(code))).toEqual([]);
});
