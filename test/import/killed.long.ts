import { EU } from '../support/regions';
import { isLinkPut, useLaggingRegions } from '../support/stack';
import { importing } from './support';

const stack = useLaggingRegions();

test('after kill -9 half way, the same import at another region makes each link once', async () => {
  const urls = Array.from({ length: 600 }, (_, n) => `https://example.org/killed/${n}`);
  const file = `code,url,tags\n${urls.map((url, n) => `${n % 2 ? `k${n}` : ''},${url},killed`).join('\n')}`;
  const first = importing(file, ['--concurrency', '2'], { stack, input: '' });
  let puts = 0;
  const stop = stack.cloud.onCall((call) => isLinkPut(call) && ++puts === 250 && first.child.kill('SIGKILL'));
  expect((await first).code).toBe('SIGKILL');
  stop();

  const { created, existing, rejected } = (
    await importing(file, ['--json', '--endpoint', stack.cloud.apiUrl(EU)], { stack })
  ).json;
  expect([created + existing, rejected]).toEqual([600, 0]);
  expect(Math.min(created, existing)).toBeGreaterThanOrEqual(100);
  await stack.cloud.replication.drained();
  const made = (await stack.cloud.table('-links').scan()).filter(({ tags }) => tags?.includes('killed'));
  expect(made.map(({ original_url }) => original_url).sort()).toEqual(urls.sort());
});
