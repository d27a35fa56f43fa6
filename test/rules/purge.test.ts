import fc from 'fast-check';
import { EVERYTHING, PATHS_PER_MINUTE, PurgeBudget } from '../../core/links/purge';
import { holds } from '../support/property';

const codes = (count) => Array.from({ length: count }, (_, index) => `code${index}`);

test('each code is purged once, by its canonical path', () => {
  expect(new PurgeBudget().pathsFor(['a', 'é', 'a', 'A'], 0)).toEqual(['/a', '/%C3%A9', '/A']);
});

test('one path over the budget turns a batch into the wildcard, which spends none of it', () => {
  const budget = new PurgeBudget();
  expect(budget.pathsFor(codes(PATHS_PER_MINUTE + 1), 0)).toEqual([EVERYTHING]);
  expect(budget.pathsFor(codes(PATHS_PER_MINUTE), 0)).toHaveLength(PATHS_PER_MINUTE);
});

test('paths count against the budget for a minute', () => {
  const budget = new PurgeBudget();
  budget.pathsFor(codes(PATHS_PER_MINUTE), 0);
  expect(budget.pathsFor(['a'], 59_999)).toEqual([EVERYTHING]);
  expect(budget.pathsFor(['a'], 60_000)).toEqual(['/a']);
});

test('however changes are spread, each is covered and no minute names more paths than the budget', () => {
  const batch = fc.record({ size: fc.integer({ min: 1, max: 120 }), gap: fc.nat(30_000) });
  holds(fc.array(batch, { maxLength: 30 }), (batches) => {
    const budget = new PurgeBudget();
    const named = [];
    let now = 0;
    for (const { size, gap } of batches) {
      now += gap;
      const paths = budget.pathsFor(codes(size), now);
      expect([[EVERYTHING], codes(size).map((code) => `/${code}`)]).toContainEqual(paths);
      named.push(...paths.filter((path) => path !== EVERYTHING).map(() => now));
      expect(named.filter((at) => at > now - 60_000).length).toBeLessThanOrEqual(PATHS_PER_MINUTE);
    }
  });
});
