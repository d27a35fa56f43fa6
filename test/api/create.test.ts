import { inParallel, tally } from '../support/pace';
import { isLinkPut, useStack } from '../support/stack';

const stack = useStack({ cache: false });
const rowsFor = async (url) => (await stack.cloud.table('-links').scan()).filter((row) => row.original_url === url);

test('a create answers with the link, and a read gives the same', async () => {
  const link = await stack.create('example.org/a?b=c', { expires_at: '2099-01-01T02:00:00+02:00' });
  expect(link).toMatchObject({
    short_code: expect.stringMatching(/^[0-9A-Za-z]{6}$/),
    short_url: `${stack.cloud.url}/${link.short_code}`,
    original_url: 'https://example.org/a?b=c',
    status: 'active',
    created_at: expect.stringMatching(/^\d{4}-.*Z$/),
    updated_at: link.created_at,
    expires_at: '2099-01-01T00:00:00.000Z',
    created_by: 'admin',
    title: null,
    tags: [],
    disabled: false,
  });
  const read = await stack.call('GET', `/urls/${link.short_code}`);
  expect([read.status, read.body, read.headers.etag]).toEqual([200, link, expect.stringMatching(/^".+"$/)]);
  expect((await stack.call('GET', `/urls/${link.short_code}?_=1`)).body).toEqual(link);
  expect((await stack.call('PATCH', `/urls/${link.short_code}?_=1`, {})).body).toEqual(link);
});

test('an alias is stored as NFC, keeps its case, and is read by either spelling', async () => {
  const link = await stack.create('https://example.org/', { alias: 'Cafe\u0301' });
  expect([link.short_code, link.short_url]).toEqual(['Café', `${stack.cloud.url}/Caf%C3%A9`]);
  expect((await stack.call('GET', '/urls/Cafe%CC%81')).body).toEqual(link);
  expect((await stack.call('GET', '/urls/caf%C3%A9')).status).toBe(404);
});

test('50 racing claims of one alias give one 201, whose target wins', async () => {
  const answers = await inParallel(50, 50, (n) =>
    stack.post({ original_url: `https://example.org/${n}`, alias: 'race' }),
  );
  expect(tally(answers.map(({ status }) => status))).toEqual({ 201: 1, 409: 49 });
  expect((await stack.visit('race')).location).toBe(answers.find(({ status }) => status === 201).body.original_url);
});

test.each([{}, { alias: 'lost-answer' }])(
  'a put whose answer was lost gives one link and a 201: %j',
  async (fields) => {
    const url = `https://example.org/lost/${fields.alias}`;
    let puts = 0;
    stack.fault((call) => (isLinkPut(call) && ++puts === 1 ? 'lose-answer' : undefined));
    const link = await stack.create(url, fields);
    expect(puts).toBe(2);
    expect((await rowsFor(url)).map((row) => row.short_code)).toEqual([link.short_code]);
  },
);

test('on a warm instance a create makes at most 1.1 table calls, key check and rate limit included', async () => {
  const key = await stack.issue('sender', ['create']);
  const create = () => stack.create('https://example.org/warm', {}, key);
  await create();
  const calls = await stack.callsDuring(() => inParallel(300, 1, create));
  expect(calls.filter(isLinkPut)).toHaveLength(300);
  expect(calls.filter((call) => call.input?.Key?.id?.S.startsWith('rate#')).length).toBeGreaterThan(0);
  expect(calls.length / 300).toBeLessThanOrEqual(1.1);
});

test('with the table down, a create is a 503 that says when to retry', async () => {
  stack.fault((call) => (isLinkPut(call) ? 'fail' : undefined));
  const { status, headers, body } = await stack.post({ original_url: 'https://example.org/down' });
  expect([status, headers['retry-after'], body.code]).toEqual([503, '1', 'unavailable']);
});

test('nobody writes or reads without the key', async () => {
  const original_url = 'https://example.org/anonymous';
  for (const key of [null, 'wrong', `${stack.adminKey}x`]) {
    expect((await stack.post({ original_url }, { key })).status).toBe(401);
    expect((await stack.post({ original_url }, { key, region: 'us-east-1' })).status).toBe(401);
    expect((await stack.call('GET', '/urls/race', undefined, { key })).status).toBe(401);
  }
  expect(await rowsFor(original_url)).toEqual([]);
  expect((await stack.get('/_/health')).body).toEqual({ status: 'ok', region: 'us-east-1' });
});

test('logs are JSON, and hold no key and no target, even when things fail', async () => {
  const original_url = 'https://example.org/private?token=marker-4471';
  const { short_code } = await stack.create(original_url);
  await stack.post(`{"original_url": "${original_url}" oops`);
  await stack.post({ original_url }, { key: 'marker-4471' });
  stack.fault((call) => (call.resource.endsWith('-links') ? 'fail' : undefined));
  await stack.post({ original_url });
  await stack.visit(short_code);

  const lines = stack.cloud.logs.flatMap(({ text }) => text.trim().split('\n'));
  const services = lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line).service);
  expect(services).toEqual(expect.arrayContaining(['api', 'edge']));
  expect(lines.filter((line) => line.includes('marker-4471') || line.includes(stack.adminKey))).toEqual([]);
});
