import { counterCode } from '../../core/codes/slot-code';
import { synthesise } from '../support/assembly';
import { inParallel } from '../support/pace';
import { isLease, withStack } from '../support/stack';

const COUNTER = { id: 'counter#0' };
const old = 'https://example.org/old';

const inFreshStack = async (work) => withStack(await synthesise({ cache: false }), work);
const codeOf = (stack, number) =>
  counterCode(BigInt(number), { slot: 0, length: 6, secret: stack.cloud.secret('shortstack/code-key') });

/** Stores a link at the code of every `step`-th number. */
function use(stack, count, step, fields) {
  const row = (index) => ({ short_code: codeOf(stack, index * step), original_url: old, version: 1, ...fields });
  return inParallel(count, 8, (index) => stack.cloud.table('-links').put(row(index)));
}

const oldRows = async (stack) => (await stack.cloud.table('-links').scan()).filter((row) => row.original_url === old);
const tableCalls = async (stack) =>
  (await stack.callsDuring(() => stack.create('https://example.org/new'))).filter(
    ({ service }) => service === 'dynamodb',
  );

test('a code that an alias took is skipped, and the lease goes on', () =>
  inFreshStack(async (stack) => {
    await stack.create(old, { alias: codeOf(stack, 0) });
    const calls = await stack.callsDuring(async () => {
      expect((await stack.create('https://example.org/new')).short_code).toBe(codeOf(stack, 1));
    });
    expect(calls.filter(isLease)).toHaveLength(1);
  }));

test.each([
  ['lost', (table) => table.delete(COUNTER)],
  ['restored', (table) => table.put({ ...COUNTER, leased: 5000 })],
])('a counter that was %s passes a million leased, barely used numbers in one create', (_how, damage) =>
  inFreshStack(async (stack) => {
    await use(stack, 1000, 1000, { strategy: 'counter' });
    await damage(stack.cloud.table('-state'));

    expect((await tableCalls(stack)).length).toBeLessThanOrEqual(35);
    const { leased } = await stack.cloud.table('-state').get(COUNTER);
    expect(leased).toBeGreaterThan(1_000_000);
    expect(leased).toBeLessThan(2_100_000);
    expect(await oldRows(stack)).toHaveLength(1000);
  }),
);

test('a run of imported codes is jumped over too', () =>
  inFreshStack(async (stack) => {
    await use(stack, 2500, 1, {});
    expect((await tableCalls(stack)).length).toBeLessThanOrEqual(18);
    expect(await oldRows(stack)).toHaveLength(2500);
  }));

test('a counter that goes back under running instances loses no link', () =>
  inFreshStack(async (stack) => {
    const links = await inParallel(100, 2, (index) => stack.create(`https://example.org/${index}`));
    await stack.cloud.table('-state').delete(COUNTER);
    // The extra instances lease the numbers that the first two are still using.
    links.push(...(await inParallel(300, 8, (index) => stack.create(`https://example.org/later/${index}`))));
    const pairs = (list) => new Map(list.map((each) => [each.short_code, each.original_url]));
    expect(pairs(links).size).toBe(400);
    expect(pairs(await stack.cloud.table('-links').scan())).toEqual(pairs(links));
  }));
