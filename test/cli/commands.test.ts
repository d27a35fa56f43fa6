import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { line, useCounting } from '../clicks/support';
import { scratch } from '../support/assembly';
import { shortstack } from '../support/cli';
import { eventually } from '../support/pace';
import { scan } from '../support/qr';

const { stack, count } = useCounting();
const cli = (...args) => shortstack(args, { stack });
const link = async (code) => (await stack.call('GET', `/urls/${code}`)).body;

test('create prints the short URL alone, and it redirects', async () => {
  const { code, stdout, stderr } = await cli('create', 'https://example.org/a?b=%7e');
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(new RegExp(`^${stack.cloud.url}/\\w{6}\n$`));
  expect((await stack.get(new URL(stdout).pathname)).location).toBe('https://example.org/a?b=%7e');
});

test('--expires takes a span or a date', async () => {
  const expiry = async (when) => (await cli('create', 'https://example.org/', '--expires', when, '--json')).json;
  const week = await expiry('7d');
  expect(Math.round((Date.parse(week.expires_at) - Date.parse(week.created_at)) / 3_600_000)).toBe(7 * 24);
  expect((await expiry('2099-01-31')).expires_at).toBe('2099-01-31T23:59:59.000Z');
});

test('a link is shown, listed, edited, disabled, enabled and deleted, by its code or its short URL', async () => {
  const { short_url } = await stack.create('https://example.org/old', { alias: 'life', tags: ['a', 'b'] });
  expect((await cli('get', short_url, '--json')).json).toEqual(await link('life'));
  await cli('edit', 'life', '--target', 'https://example.org/new', '--add-tag', 'c', '--remove-tag', 'a');
  expect(await link('life')).toMatchObject({ original_url: 'https://example.org/new', tags: ['b', 'c'] });
  expect((await cli('list', '--tag', 'c')).stdout).toMatch(/^CODE .*\nlife +active .* https:\/\/example.org\/new\n$/);
  expect((await cli('disable', 'life')).stdout).toBe(`${short_url} is disabled.\n`);
  expect((await cli('enable', 'life')).stdout).toBe(`${short_url} is active.\n`);
  expect((await cli('delete', 'https://elsewhere.example/life')).code).toBe(2);
  expect((await cli('delete', short_url)).code).toBe(0);
  expect((await stack.visit('life')).status).toBe(410);
});

test('a key is issued, listed and revoked, and its links can be blocked together', async () => {
  const key = (await cli('keys', 'create', 'spammer', '--scopes', 'create')).stdout.trim();
  const { id } = (await cli('keys', 'list', '--json')).json.find(({ owner }) => owner === 'spammer');
  const theirs = await stack.create('https://example.org/spam', {}, { key });
  expect((await cli('keys', 'revoke', key)).stdout).toMatch(`Revoked ${id}`);
  expect((await cli('block', '--key', id, '--json')).json).toMatchObject([
    { short_code: theirs.short_code, status: 'blocked' },
  ]);
});

test('block --host finds every spelling of the host and its subdomains, and no other', async () => {
  const hosts = ['BAD.example', 'www.bad.example.', 'notbad.example', 'good.example/bad.example'];
  const codes = [];
  for (const host of hosts) codes.push((await stack.create(`https://${host}/`)).short_code);
  const statuses = async () => (await Promise.all(codes.map(link))).map(({ status }) => status);
  expect((await cli('block', '--host', 'bad.example', '--dry-run')).stderr).toMatch('Would block 2 of');
  expect(await statuses()).not.toContain('blocked');
  await cli('block', '--host', 'bad.example');
  expect(await statuses()).toEqual(['blocked', 'blocked', 'active', 'active']);
});

test('stats shows the clicks, and qr writes a code that scans', async () => {
  const { short_code, short_url } = await stack.create('https://example.org/');
  await count(Array(3).fill(line(short_code)));
  expect((await cli('stats', short_code)).stdout).toMatch(/^Clicks +3\n.*\nNZ +3 /s);
  const file = join(scratch(), 'code.png');
  await cli('qr', short_code, '-o', file);
  expect(scan(readFileSync(file))).toBe(short_url);
});

describe('a command that does not finish keeps the file that was there, and leaves no other', () => {
  const files = {
    'in.csv': 'code,url\nno good,https://example.org/\nfine,https://example.org/',
    'out.csv': 'last run',
  };
  const contentsOf = (cwd) =>
    Object.fromEntries(readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), 'utf8')]));
  function folder() {
    const cwd = scratch();
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    return cwd;
  }

  test.each([
    ['SIGINT', ['export', '-o', 'out.csv']],
    ['SIGTERM', ['export', '-o', 'new.csv']],
    ['SIGHUP', ['export', '-o', 'out.csv']],
    ['SIGINT', ['import', 'in.csv', '--mapping', 'out.csv', '--rejects', 'new.csv']],
  ])('%s in %j', async (signal, args) => {
    const cwd = folder();
    let release;
    const holdAnswer = new Promise((resolve) => {
      release = resolve;
    });
    let waiting = false;
    stack.fault(({ resource }) => {
      if (!resource.includes('-links')) return undefined;
      waiting = true;
      return { holdAnswer };
    });
    const run = shortstack(args, { stack, cwd });
    await eventually(() =>
      expect([waiting, readdirSync(cwd).join()]).toEqual([true, expect.stringContaining('.partial')]),
    );
    run.child.kill(signal);
    expect((await run).code).toBe(signal);
    release();
    expect(contentsOf(cwd)).toEqual(files);
  });

  test('a refusal, or a folder that does not exist', async () => {
    const cwd = folder();
    expect((await shortstack(['export', '-o', 'out.csv'], { stack, cwd, key: 'wrong' })).code).toBe(6);
    expect((await shortstack(['export', '-o', 'none/out.csv'], { stack, cwd })).stderr).toMatch(/'none\/out.csv'\n$/);
    expect(contentsOf(cwd)).toEqual(files);
  });
});

test("a link's text puts no control sequence on the terminal", async () => {
  const title = '\x1b]0;owned\x07\x9b2J\u202e';
  await stack.create('https://example.org/', { alias: 'noisy', title });
  for (const args of [
    ['get', 'noisy'],
    ['list', 'noisy'],
    ['get', 'noisy', '--json'],
    ['get', title],
  ]) {
    const { stdout, stderr } = await cli(...args);
    expect(stdout + stderr).toMatch(/^[ -~…\n]+$/);
  }
  expect((await cli('get', 'noisy', '--json')).json.title).toBe(title);
});

test.each([
  [1, ['create', 'javascript:alert(1)'], {}, /http/],
  [2, ['create'], {}, /missing required argument/],
  [2, ['create', 'https://example.org/', '--expires', 'soon'], {}, /Give a span/],
  [2, ['list'], { env: { SHORTSTACK_URL: 'http://go.example' } }, /unencrypted/],
  [3, ['disable', 'taken', 'unknown'], {}, /unknown/],
  [4, ['get', 'unknown'], {}, /error: /],
  [5, ['create', 'https://example.org/', '--alias', 'taken'], {}, /taken/],
  [6, ['list'], { key: 'wrong' }, /key/],
])('exit code %d: %j', async (exit, args, options, cause) => {
  await stack.post({ original_url: 'https://example.org/first', alias: 'taken' });
  const { code, stdout, stderr } = await shortstack(args, { stack, ...options });
  expect({ code, stderr }).toEqual({ code: exit, stderr: expect.stringMatching(cause) });
  expect(stdout === '').toBe(exit !== 3);
});

test("every command's help has an example of it", async () => {
  const names = [...(await cli('--help')).stdout.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  const commands = names.filter((name) => name !== 'help' && name !== 'shortstack');
  expect(commands).toEqual(expect.arrayContaining(['create', 'import', 'plan']));
  for (const name of commands) expect((await cli(name, '--help')).stdout).toMatch(`:\n  shortstack ${name}`);
});
