import { synthesise } from '../support/assembly';
import { inParallel } from '../support/pace';
import { isLease, isLinkPut, withStack } from '../support/stack';

test('5,000 creates on 8 instances give 5,000 codes from at most 13 leases', async () => {
  await withStack(await synthesise({ cache: false }), async (fresh) => {
    let links = [];
    const calls = await fresh.callsDuring(async () => {
      links = await inParallel(200, 8, (index) => fresh.create(`https://example.org/${index}`));
      // The rest go in batches, since a request costs more than a create. Larger ones time out on a busy machine.
      const batches = await inParallel(1200, 8, (batch) =>
        fresh.createAll(Array.from({ length: 4 }, (_, n) => ({ original_url: `https://example.org/${batch}/${n}` }))),
      );
      links.push(...batches.flat());
    });
    const rows = await fresh.cloud.table('-links').scan();
    const pairs = (list) => new Map(list.map((each) => [each.short_code, each.original_url]));

    expect(fresh.cloud.function('-api').instances).toBe(8);
    expect(pairs(links).size).toBe(5000);
    expect(pairs(rows)).toEqual(pairs(links));
    expect(calls.filter(isLease).length).toBeGreaterThanOrEqual(8);
    expect(calls.filter(isLease).length).toBeLessThanOrEqual(13);
    // No code was tried in vain. On a busy machine the SDK may send one put twice.
    expect(new Set(calls.filter(isLinkPut).map(({ input }) => JSON.stringify(input))).size).toBe(5000);
  });
}, 300_000);
