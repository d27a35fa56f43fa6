import { ALPHABET } from '../../core/codes/base62';
import { hashCode } from '../../core/codes/hash-code';
import { slotOf } from '../../core/regions/slots';
import { inParallel, sleep, tally } from '../support/pace';
import { isLinkPut, useStack } from '../support/stack';

/** Two URLs whose hash codes of 2 characters are equal. */
function collidingUrls() {
  const seen = new Map();
  for (let n = 0; ; n++) {
    const url = `https://example.org/short/${n}`;
    if (seen.has(hashCode(url, 2))) return [seen.get(hashCode(url, 2)), url];
    seen.set(hashCode(url, 2), url);
  }
}

describe('chosen by the request', () => {
  const stack = useStack({ cache: false });
  const hash = (original_url, fields = {}) => stack.post({ original_url, strategy: 'hash', ...fields });
  const outcome = ({ status, body }) => [status, body.short_code];

  test('hash returns the existing link for the same normalised URL, in its first spelling', async () => {
    const first = await hash('HTTPS://Example.ORG:443');
    expect(outcome(first)).toEqual([201, hashCode('https://example.org/', 8)]);
    for (const spelling of ['https://example.org/', 'example.org']) {
      const again = await hash(spelling);
      expect([again.status, again.body]).toEqual([200, first.body]);
    }
  });

  test('hash tells apart URLs that a server could', async () => {
    const tails = ['/a', '/A', '/a/', '/a?q', '/a?Q', '/a#q', '/%61'];
    const answers = await Promise.all(tails.map((tail) => hash(`https://example.org${tail}`)));
    expect(tally(answers.map(({ status }) => status))).toEqual({ 201: tails.length });
  });

  test('racing hash requests make one link', async () => {
    const answers = await inParallel(24, 24, () => hash('https://example.org/race'));
    expect(tally(answers.map(({ status }) => status))).toEqual({ 200: 23, 201: 1 });
    expect(new Set(answers.map(({ body }) => body.short_code)).size).toBe(1);
  });

  test('after a real collision, both URLs keep their own link, also when requests race', async () => {
    const [first, second] = collidingUrls();
    const taken = (await hash(first, { length: 2 })).body.short_code;
    const answers = await inParallel(12, 12, () => hash(second, { length: 2 }));
    const codes = [...new Set(answers.map(({ body }) => body.short_code))];
    expect(tally(answers.map(({ status }) => status))).toEqual({ 200: 11, 201: 1 });
    expect(codes).toHaveLength(1);
    expect([(await stack.visit(taken)).location, (await stack.visit(codes[0])).location]).toEqual([first, second]);
  });

  test('hash does not return a link with another expiry', async () => {
    const url = 'https://example.org/expiring';
    const expires_at = new Date(Date.now() + 2500).toISOString();
    const brief = await hash(url, { expires_at });
    expect(outcome(await hash(url, { expires_at }))).toEqual([200, brief.body.short_code]);
    const lasting = await hash(url);
    expect([lasting.status, lasting.body.expires_at]).toEqual([201, null]);
    await sleep(Date.parse(expires_at) - Date.now());
    expect(outcome(await hash(url))).toEqual([200, lasting.body.short_code]);
  });

  test("random codes have the asked length and stay in the region's slot", async () => {
    const links = await inParallel(20, 4, () =>
      stack.create('https://example.org/', { strategy: 'random', length: 22 }),
    );
    const codes = links.map(({ short_code }) => short_code);
    expect(new Set(codes).size).toBe(20);
    expect(tally(codes.map((code) => `${code.length} in ${slotOf(code)}`))).toEqual({ '22 in 0': 20 });
  });

  test('when every code is taken, five attempts end in a clear error and overwrite nothing', async () => {
    await inParallel(62, 4, (n) => stack.create('https://example.org/first', { alias: ALPHABET[n] }));
    for (const strategy of ['hash', 'random']) {
      const calls = await stack.callsDuring(async () => {
        const { body } = await stack.post({ original_url: 'https://example.org/late', strategy, length: 1 });
        expect(body).toMatchObject({ status: 409, code: 'no_free_code', detail: expect.stringMatching(/longer/) });
      });
      expect(calls.filter(isLinkPut)).toHaveLength(5);
    }
    const rows = (await stack.cloud.table('-links').scan()).filter((row) => row.short_code.length === 1);
    expect(tally(rows.map((row) => row.original_url))).toEqual({ 'https://example.org/first': 62 });
  });

  test.each([
    [{ strategy: 'uuid' }, /strategy must be one of counter, hash, random/],
    [{ length: 8 }, /length goes with the strategies hash and random/],
    [{ strategy: 'random', length: 23 }, /length is over the limit of 22/],
    [{ strategy: 'hash', length: 0 }, /length must be at least 1/],
    [{ strategy: 'hash', length: 7.5 }, /length must be of type integer/],
    [{ alias: 'both', strategy: 'hash' }, /alias is the code itself/],
  ])('%j is refused', async (fields, cause) => {
    const { body } = await stack.post({ original_url: 'https://example.org/', ...fields });
    expect(body).toMatchObject({ status: 400, detail: expect.stringMatching(cause) });
  });
});

describe('chosen by the deployment', () => {
  const codes = { strategy: 'hash', hmac: true, hashLength: 9, randomLength: 12, counterLength: 5 };
  const stack = useStack({ cache: false, codes });

  test('HMAC codes repeat, yet cannot be worked out from the URL', async () => {
    const original_url = 'https://example.org/';
    const { short_code } = await stack.create(original_url);
    expect(short_code).toHaveLength(9);
    expect(short_code).not.toBe(hashCode(original_url, 9));
    expect(await stack.post({ original_url })).toMatchObject({ status: 200, body: { short_code } });
  });

  test.each([
    ['counter', 5],
    ['random', 12],
  ])('a request can still ask for %s, and gets %i characters', async (strategy, length) => {
    expect((await stack.create('https://example.org/', { strategy })).short_code).toHaveLength(length);
  });
});
