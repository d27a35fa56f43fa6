import { sleep } from '../support/pace';
import { isLinkGet, useStack } from '../support/stack';

const stack = useStack({ cache: false });

test('a second request is a cache hit that runs no function, whatever its query', async () => {
  const { short_code, original_url } = await stack.create('https://example.org/p?a=%2b|{}#x');
  const first = await stack.visit(short_code);
  expect([first.status, first.location]).toEqual([302, original_url]);
  expect(first.headers['x-cache']).not.toMatch(/^Hit/);
  expect(first.headers['cache-control']).toBe('s-maxage=3600, stale-if-error=0');

  const runs = stack.cloud.function('-edge').invocations;
  for (const method of ['GET', 'HEAD']) {
    const again = await stack.get(`/${short_code}?fbclid=1`, { method });
    expect([again.status, again.location, again.headers['x-cache']]).toEqual([
      302,
      original_url,
      'Hit from cloudfront',
    ]);
  }
  expect(stack.cloud.function('-edge').invocations).toBe(runs);
});

test('a link stops at its expiry even when it is cached', async () => {
  await stack.visit((await stack.create('https://example.org/warm')).short_code);
  const expiry = Date.now() + 6000;
  const { short_code } = await stack.create('https://example.org/', { expires_at: new Date(expiry).toISOString() });
  await stack.visit(short_code);
  expect((await stack.visit(short_code)).headers['x-cache']).toBe('Hit from cloudfront');

  await sleep(expiry - Date.now() + 5);
  const gone = await stack.visit(short_code);
  expect([gone.status, gone.location, gone.headers['content-type']]).toEqual([
    410,
    undefined,
    'text/html; charset=utf-8',
  ]);
  expect((await stack.call('GET', `/urls/${short_code}`)).body.status).toBe('expired');
});

test('only the canonical spelling of a code is cached, and the others reach the link', async () => {
  await stack.create('https://example.org/spelled', { alias: 'été' });
  expect((await stack.get('/%C3%A9t%C3%A9')).headers['cache-control']).toMatch(/^s-maxage/);
  for (const path of [
    '/%c3%a9t%c3%a9',
    '/e%CC%81te%CC%81',
    '/%C3%A9%74%C3%A9',
    '/%C3%A9t%C3%A9/',
    '/%C3%A9t%C3%A9).',
    '/%C3%A9t%C3%A9]%22',
    '/%C3%A9t%C3%A9%E3%80%82%E2%80%8B',
  ]) {
    await stack.get(path);
    const { location, headers } = await stack.get(path);
    expect([location, headers['cache-control']]).toEqual(['https://example.org/spelled', 'no-store']);
    expect(headers['x-cache']).not.toMatch(/^Hit/);
  }
});

test('an export that holds an alias with a character that shows nothing imports whole', async () => {
  const link = { original_url: 'https://example.org/exported', alias: 'exported\ufe0f' };
  const urls = [link, { ...link, created_at: '2020-01-01T00:00:00Z' }];
  const { body } = await stack.call('POST', '/urls/batch', { urls, mode: 'import' });
  expect(body.results.map(({ status }) => status)).toEqual([400, 201]);
});

test('an alias with a character that shows nothing is refused, and a stored one still opens and can be changed', async () => {
  const [alias, stored] = ['login\ufe0f', 'https://example.org/stored'];
  await stack.create('https://example.org/login', { alias: 'login' });
  expect((await stack.post({ original_url: stored, alias })).body).toMatchObject({
    status: 400,
    code: 'invalid_alias',
  });

  const links = stack.cloud.table('-links');
  await links.put({
    ...(await links.get({ short_code: 'login' })),
    short_code: alias,
    link_id: 'x',
    original_url: stored,
  });
  expect((await stack.visit(alias)).location).toBe(stored);
  const path = `/urls/${encodeURIComponent(alias)}`;
  expect((await stack.call('PATCH', path, { title: 'Kept' })).body).toMatchObject({ short_code: alias, title: 'Kept' });
  expect((await stack.call('DELETE', path)).status).toBe(204);
  expect((await stack.visit('login')).location).toBe('https://example.org/login');
});

test.each(['urlsale', 'urls.x', 'batch', 'constructor'])('the alias %s is shadowed by nothing', async (alias) => {
  await stack.create(`https://example.org/${alias}`, { alias });
  expect((await stack.visit(alias)).location).toBe(`https://example.org/${alias}`);
  expect((await stack.call('GET', `/urls/${alias}`)).body.short_code).toBe(alias);
});

test('an unknown code is confirmed by a consistent read, and remembered for 5 s at most', async () => {
  const calls = await stack.callsDuring(async () => {
    const { status, headers } = await stack.visit('later');
    expect([status, headers['cache-control']]).toEqual([404, 's-maxage=5, stale-if-error=0']);
  });
  expect(calls.filter(isLinkGet).map(({ input }) => input.ConsistentRead)).toEqual([true]);
  await stack.create('https://example.org/later', { alias: 'later' });
  await sleep(5050);
  expect((await stack.visit('later')).status).toBe(302);
});

test('a link over plain HTTP is sent to HTTPS, and the API refuses plain HTTP', async () => {
  const headers = { 'x-forwarded-proto': 'http' };
  const link = await stack.get('/abc', { headers });
  expect([link.status, link.location]).toEqual([301, expect.stringMatching(/^https:\/\/.*\/abc$/)]);
  expect((await stack.post({ original_url: 'https://example.org/' }, { headers })).status).toBe(403);
});

test("a visitor cannot supply the edge function's settings", async () => {
  const { short_code } = await stack.create('https://example.org/settings');
  const { status } = await stack.visit(short_code, { headers: { 'x-shortstack-links-table': 'other' } });
  expect(status).toBe(302);
});

test.each(['fail', 'hang'])('when table calls %s, the answer is a 503 that nobody keeps', async (fault) => {
  const { short_code } = await stack.create('https://example.org/outage');
  stack.fault((call) => (isLinkGet(call) ? fault : undefined));
  for (const code of [short_code, 'unknown']) {
    const { status, headers, text } = await stack.visit(code);
    expect([status, headers['cache-control'], headers['retry-after']]).toEqual([503, 'no-store', '1']);
    expect(text).toContain('cannot be opened just now');
  }
  stack.heal();
  expect((await stack.visit(short_code)).status).toBe(302);
});
