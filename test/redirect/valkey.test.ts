import { eventually } from '../support/pace';
import { describeWithValkey, is, isLinkGet, useStack } from '../support/stack';

const isRead = is('lambda:InvokeFunction', '-read');

describeWithValkey('with Valkey', () => {
  const stack = useStack();
  // An instance remembers which sources failed it.
  afterEach(() => stack.cloud.function('-edge').killInstances());
  const valkey = () => stack.cloud.cache();

  /** A trailing slash keeps the answer out of CloudFront, so each of these runs the edge function. */
  const miss = (link) => stack.get(`/${link.short_code}/`);
  const tableReads = async (link) => {
    const calls = await stack.callsDuring(async () => expect((await miss(link)).location).toBe(link.original_url));
    return calls.filter(isLinkGet).length;
  };
  const warmLink = async () => {
    const link = await stack.create(`https://example.org/${expect.getState().currentTestName.length}`);
    await eventually(async () => expect(await tableReads(link)).toBe(0));
    return link;
  };
  /** The edge function gives up with a 503 at its deadline, so a 302 was found inside it. */
  const expectRedirects = async (warm) => {
    for (const link of [warm, await stack.create('https://example.org/cold'), warm]) {
      expect((await miss(link)).location).toBe(link.original_url);
    }
    expect((await stack.get('/unknown/')).status).toBe(404);
  };

  test("an entry of release 0.1, which lacks a link's newer fields, is not used", async () => {
    await warmLink();
    const { short_code } = await stack.create('https://example.org/{*}', { forward_path: true });
    const entry = `1 ${JSON.stringify({ version: 1, location: 'https://example.org/{*}' })}`;
    await valkey().command('SET', `link:${short_code}`, entry);
    expect((await miss({ short_code })).location).toBe('https://example.org/');
  });

  test('a cold miss reads the table once, the next not at all, and the entry has a TTL', async () => {
    await warmLink();
    const link = await stack.create('https://example.org/aside');
    expect([await tableReads(link), await tableReads(link)]).toEqual([1, 0]);
    const ttl = await valkey().command('TTL', `link:${link.short_code}`);
    expect(ttl).toBeGreaterThan(0);
    expect(ttl).toBeLessThanOrEqual(3600);
  });

  test('a code that was unknown a moment ago works as soon as it is made', async () => {
    expect((await stack.get('/soon/')).status).toBe(404);
    expect((await miss(await stack.create('https://example.org/soon', { alias: 'soon' }))).status).toBe(302);
  });

  test('an alias that is created again works at once, while Valkey still holds its deletion', async () => {
    await stack.create('https://example.org/first', { alias: 'again' });
    await stack.call('DELETE', '/urls/again');
    await eventually(async () => expect(await valkey().command('GET', 'link:again')).toMatch(/^2 /));
    expect((await stack.visit('again')).status).toBe(410);
    stack.fault((call) => (isRead(call) && call.input.refresh ? 'fail' : undefined));
    await stack.create('https://example.org/second', { alias: 'again' });
    expect((await stack.visit('again')).location).toBe('https://example.org/second');
    expect(await valkey().command('GET', 'link:again')).toMatch(/^2 /);
  });

  test('links redirect when Valkey is emptied', async () => {
    const link = await warmLink();
    await valkey().command('FLUSHALL');
    await expectRedirects(link);
  });

  test.each([
    ['killed', 'kill', 'restart'],
    ['hung', 'pause', 'resume'],
  ])('links redirect while Valkey is %s, and it is used again when it returns', async (_state, stop, start) => {
    const link = await warmLink();
    await valkey()[stop]();
    try {
      await expectRedirects(link);
      expect(await tableReads(link)).toBeGreaterThan(0);
    } finally {
      await valkey()[start]();
    }
    await eventually(async () => expect(await tableReads(link)).toBe(0));
  });

  test.each(['fail', 'throttle', 'hang'])('links redirect while calls to the read service %s', async (fault) => {
    const link = await warmLink();
    stack.fault((call) => (isRead(call) ? fault : undefined));
    await expectRedirects(link);
  });

  test('with the table down, a link in Valkey redirects and any other code is a 503', async () => {
    const link = await warmLink();
    stack.fault((call) => (isLinkGet(call) ? 'fail' : undefined));
    expect((await miss(link)).status).toBe(302);
    expect((await stack.get('/unknown/')).status).toBe(503);
  });

  test('with the read service and the table down, the answer is an uncached 503', async () => {
    const link = await warmLink();
    stack.fault((call) => (isRead(call) || isLinkGet(call) ? 'hang' : undefined));
    const { status, headers } = await stack.visit(link.short_code);
    expect([status, headers['cache-control']]).toEqual([503, 'no-store']);
    stack.heal();
    expect((await stack.visit(link.short_code)).status).toBe(302);
  });

  test("Valkey's failures are logged without a target or the IAM token", () => {
    const text = stack.cloud.logs.map((line) => line.text).join('\n');
    expect(text).toContain('Valkey failed');
    expect(text).not.toMatch(/example\.org|X-Amz-Signature/);
  });
});
