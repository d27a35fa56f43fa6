import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { LIMITS } from '../../core/api/limits';
import type { Rule } from '../../core/api/schemas';
import { ROUTING_HEADER } from '../../core/routing/choose';
import { headerOf, routeOf } from '../../core/routing/routes';
import { parseRules } from '../../core/routing/rules';
import type { handler } from '../../lambdas/viewer/function';
import { buildViewer } from '../../scripts/build-viewer';
import { type Benchmark, interleaved } from '../benchmark';
import { expectEqual, linkAt } from '../links';

const CALLS = 5000;
const QUERY = 'src=poster&gclid=Cj0KCQiA%2Bexample&utm_source=print';
const AGENT =
  'Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Mobile/15E148 Safari/604.1';

/** Each fails only on its last condition, and together they use every kind. */
const NEAR_MISSES: Rule['when'][] = [
  { os: ['ios'], device: ['tablet'] },
  { os: ['android', 'ios'], country: ['FR', 'BE', 'CH'] },
  { country: ['AT', 'DE'], language: ['tr', 'pl'] },
  { language: ['de'], query: { src: ['radio', 'flyer'] } },
];
const MATCH: Rule['when'] = { os: ['ios'], country: ['DE'], language: ['de'], query: { src: 'poster' } };

const RULES = Array.from({ length: LIMITS.rules }, (_, index) => ({
  when: index === LIMITS.rules - 1 ? MATCH : NEAR_MISSES[index % NEAR_MISSES.length],
  url: `https://www.example.org/offers/${index}?utm_source=newsletter`,
}));

const eventWith = (routing: string): Parameters<typeof handler>[0] => ({
  viewer: { ip: '2001:db8::8a2e:370:7334' },
  request: {
    headers: {
      'user-agent': { value: AGENT },
      'accept-language': { value: 'de-DE,de;q=0.9,en;q=0.8' },
      'cloudfront-viewer-country': { value: 'DE' },
    },
    querystring: {},
    rawQueryString: () => QUERY,
  },
  response: { headers: { location: { value: linkAt(0).url }, [ROUTING_HEADER]: { value: routing } } },
});

async function builtHandler(): Promise<typeof handler> {
  const { outputFiles } = await buildViewer(join(__dirname, '../..'));
  const code = outputFiles?.[0]?.text.replace(/^import .*/, '');
  return compileFunction(`${code}\nreturn handler;`, ['cf'])({ logCustomData: () => {} });
}

const cpuOf = (call: () => void) => async (): Promise<number> => {
  const before = process.cpuUsage();
  for (let count = 0; count < CALLS; count++) call();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / CALLS;
};

export const viewer: Benchmark = {
  rows: [
    { what: 'Viewer function: CPU for 30 rules', baseline: '`JSON.parse` of them', unit: 'µs', target: { atMost: 5 } },
  ],

  async run() {
    const route = await builtHandler();
    const routing = headerOf({ routes: parseRules(RULES).map(routeOf), forwardsQuery: true, salt: linkAt(0).code });
    const target = `${RULES.at(-1)?.url}&src=poster&gclid=Cj0KCQiA%2Bexample`;
    const ours = cpuOf(() => expectEqual('Location', route(eventWith(routing)).headers.location?.value, target));
    const baseline = cpuOf(() => expectEqual('the count of rules', JSON.parse(routing).routes.length, RULES.length));
    return [await interleaved({ warmUps: 3, rounds: 21 }, { ours, baseline })];
  },
};
