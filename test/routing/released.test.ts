import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { bundleFiles, root, tampered } from '../support/assembly';
import { eventually } from '../support/pace';
import { describeWithValkey, is, useStack } from '../support/stack';
import { at } from './support';

/** The bundles of the edge function and the read service, as release 0.1 built them. Never edit that file. */
const released = JSON.parse(brotliDecompressSync(readFileSync(join(root, 'test/fixtures/functions-0.1.json.br'))));

function withReleased(assembly, name) {
  const current = readFileSync(join(root, `dist/functions/${name}/index.js`), 'utf8');
  const bundles = (copy) => bundleFiles(copy).filter((file) => existsSync(file));
  return tampered(assembly, (text) => (text === current ? released[name] : text), bundles);
}

const GUARDS = [{ password: 'secret' }, { max_clicks: 5 }, { starts_at: '2099-01-01T00:00:00Z' }];

/** What the released write service does to a row: it sets or removes these attributes, and keeps all others. */
const retarget = { original_url: at('retargeted'), location: undefined };
const RELEASED_EDITS = [
  { title: 'New' },
  retarget,
  { disabled: undefined },
  { ...retarget, disabled: undefined },
  { ...retarget, blocked: undefined },
  { disabled: undefined, blocked: undefined },
];

// Like that release, this deployment has no viewer function.
describeWithValkey("with release 0.1's edge function and read service", () => {
  const stack = useStack({ routing: false }, { adapt: (assembly) => ['edge', 'read'].reduce(withReleased, assembly) });
  const links = () => stack.cloud.table('-links');
  const read = (code) =>
    stack.cloud
      .function('-read')
      .invoke({ code })
      .then(({ destination }) => destination, String);

  /** Asks the read service, and then the edge function with and without it. */
  async function expectClosed(code) {
    expect(JSON.stringify(await read(code))).toMatch(/^{"version":\d+}$|MalformedRow/);
    const statuses = [(await stack.get(`/${code}/`)).status];
    stack.fault((call) => (is('lambda:InvokeFunction', '-read')(call) ? 'fail' : undefined));
    statuses.push((await stack.get(`/${code}/`)).status);
    stack.heal();
    for (const status of statuses) expect([410, 503]).toContain(status);
  }

  test('a link opens while it has no guard', async () => {
    const { short_code } = await stack.create(at('open'), { password: 'secret', fallback_url: at('over') });
    await eventually(async () => expect((await stack.get(`/${short_code}/`)).status).toBe(410));
    await stack.call('PATCH', `/urls/${short_code}`, { password: null });
    await eventually(async () => expect((await stack.get(`/${short_code}/`)).location).toBe(at('open')));
  });

  test.each(GUARDS)("a link with %j stays closed, also after that release's edits", async (guard) => {
    const { short_code } = await stack.create(at('guarded'), guard);
    await expectClosed(short_code);
    const row = await links().get({ short_code });
    for (const [index, edit] of RELEASED_EDITS.entries()) {
      const code = `${short_code}-${index}`;
      await links().put({ ...row, ...edit, short_code: code });
      await expectClosed(code);
      expect((await stack.call('GET', `/urls/${code}`)).body).toMatchObject({
        original_url: edit.original_url ?? at('guarded'),
        status: guard.starts_at ? 'scheduled' : 'active',
        has_password: 'password' in guard,
      });
    }
  });

  test('the alias of a guarded link that it deleted is free for its owner', async () => {
    const { key } = await stack.issue('owner');
    await stack.create(at('guarded'), { alias: 'again', max_clicks: 1 }, { key });
    const { short_code, created_by, link_id, blocked } = await links().get({ short_code: 'again' });
    const deletion = { updated_at: '2020-01-01T00:00:00.000Z', write_id: 'old', version: 2, deleted: true };
    await links().put({ short_code, created_by, link_id, blocked, ...deletion });
    expect(await stack.create(at('second'), { alias: 'again' }, { key })).toMatchObject({ status: 'active' });
  });

  test.each([{ forward_query: true }, { rules: [{ percent: 5, url: at('b') }] }])(
    'routing: false refuses %j, and names the prop',
    async (fields) => {
      const { status, body } = await stack.post({ original_url: at('a'), ...fields });
      expect([status, body.detail]).toEqual([400, expect.stringContaining('needs the routing prop')]);
    },
  );
});
