import { withQuickPurges } from '../support/assembly';
import { US } from '../support/regions';
import { NEW, OLD, useWatchedStack } from './support';

const watch = useWatchedStack({ settings: { cache: false }, regions: [US], adapt: withQuickPurges });

test('without Valkey, CloudFront follows an edit, and an unreadable message on the purge queue blocks nothing', async () => {
  const code = await watch.cachedLink();
  const queue = watch.stack.cloud.queue('-purge');
  const since = await watch.change(code, { original_url: NEW });
  queue.send('not JSON');
  await watch.expectHit(code, US, OLD);
  await watch.expectFollows(code, NEW, since);
  expect(watch.purges().map(({ input }) => input.paths)).toEqual([[`/${code}`]]);
  expect(queue.messages()).toEqual(['not JSON']);
});
