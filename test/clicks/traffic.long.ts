import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { dice } from '../support/dice';
import { eventually, inParallel, tally } from '../support/pace';
import { AGENTS, asObject, BOTS, isStatsWrite, useCounting } from './support';

// Enough to race for each row. With more, their calls time out on a busy machine.
const counting = useCounting({ maxInstances: 3 });
const { stack } = counting;

const REFERRERS = [
  [undefined, '(direct)'],
  ['https://News.Example.com/a?b=c%20d', 'news.example.com'],
  ['android-app://com.google.android.gm/', 'com.google.android.gm'],
  ['not a URL', '(unknown)'],
];
const COUNTRIES = ['US', 'DE', 'JP', undefined];

/** Writes all the requests at once on one connection, which is far quicker than Node's client, and gives each status. */
async function pipelined(requests) {
  const heads = requests.map(({ method, path, headers }, index) => {
    const all = { host: 'short.test', ...headers, connection: index === requests.length - 1 ? 'close' : undefined };
    const lines = Object.entries(all).flatMap(([name, value]) => (value ? `${name}: ${value}\r\n` : []));
    return `${method} ${path} HTTP/1.1\r\n${lines.join('')}\r\n`;
  });
  const socket = connect(Number(new URL(stack.cloud.url).port), '127.0.0.1');
  socket.write(heads.join(''));
  return [...(await text(socket)).matchAll(/HTTP\/1\.1 (\d{3})/g)].map(([, status]) => Number(status));
}

test('100,000 mixed requests give exact counts, with every file delivered twice and the function killed mid-file', async () => {
  const aliases = ['café', '東京', 'ссылка', 'a.b'];
  const codes = [
    ...(await inParallel(56, 4, () => counting.link())),
    ...(await inParallel(aliases.length, 4, (index) => counting.link({ alias: aliases[index] }))),
  ];
  const gone = await counting.link();
  await stack.call('PATCH', `/urls/${gone}`, { disabled: true });

  const { pick, below } = dice(7);
  const clicks = [];
  const draw = () => {
    const code = pick(codes);
    const canonical = `/${encodeURIComponent(code)}`;
    const odd = [
      `${canonical}/`,
      `${canonical}.`,
      canonical.replace(/%../g, (each) => each.toLowerCase()),
      encodeURI(`/${code.normalize('NFD')}`),
    ];
    const path = below(100) === 0 ? pick(odd) : pick([canonical, `${canonical}?fbclid=private`]);
    const [[agent, device, browser], [referer, referrer], country] = [pick(AGENTS), pick(REFERRERS), pick(COUNTRIES)];
    const headers = { 'user-agent': agent, referer, 'cloudfront-viewer-country': country, cookie: 'id=private' };
    const request = { method: 'GET', path, headers, status: 302 };
    const kind = below(1000);
    if (kind < 100) return { ...request, method: 'HEAD' };
    if (kind < 150) return { ...request, path: `/unknown${pick([1, 2, 3])}`, status: 404 };
    if (kind < 152) return { ...request, path: `/${gone}`, status: 410 };
    if (kind < 170) return { ...request, headers: { ...headers, 'x-forwarded-proto': 'http' }, status: 301 };
    const bot = kind < 300;
    clicks.push({ code, bot, device, browser, referrer, country: country ?? '(unknown)' });
    return bot ? { ...request, headers: { ...headers, 'user-agent': pick(BOTS) } } : request;
  };

  // The tenth write of the first file lands, and the function dies before it hears so.
  let writes = 0;
  stack.fault((call) => {
    if (!isStatsWrite(call) || ++writes < 10) return undefined;
    return writes === 10 ? { holdAnswer: new Promise(() => {}) } : 'hang';
  });
  for (let round = 0; round < 200; round++) {
    const requests = Array.from({ length: 500 }, draw);
    expect(await pipelined(requests)).toEqual(requests.map(({ status }) => status));
    if (round % 20 === 19) stack.cloud.deliverLogs();
    if (round === 19) {
      await eventually(() => expect(writes).toBeGreaterThan(10));
      await stack.cloud.function('-clicks').killInstances();
      stack.heal();
      expect((await stack.cloud.table('-stats').scan()).length).toBeLessThan(codes.length);
    }
  }
  const files = [...counting.bucket().objects];
  expect(files).toHaveLength(10);
  for (const [key, body] of files) counting.put(body, key);
  await counting.redeliverUntilCounted();

  for (const code of codes) {
    const all = clicks.filter((click) => click.code === code);
    const people = all.filter(({ bot }) => !bot);
    const stats = await counting.stats(code);
    expect([code, stats.clicks, stats.bot_clicks]).toEqual([code, people.length, all.length - people.length]);
    for (const dimension of ['country', 'referrer', 'device', 'browser']) {
      expect(asObject(stats[`by_${dimension}`])).toEqual(tally(people.map((click) => click[dimension])));
    }
  }
  expect(await counting.stats(gone)).toMatchObject({ clicks: 0, bot_clicks: 0, by_day: [] });

  const [key, body] = files[0];
  expect(key).toMatch(/^cloudfront\/\d{4}\/\d\d\/\d\d\/[^/]+\.gz$/);
  expect(gunzipSync(body).toString()).not.toMatch(/private|c-ip|forwarded/);
}, 360_000);
