import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../../local/network/listener';
import { findCacheServer } from '../../local/services/elasticache/binary';
import { AGENTS } from '../clicks/support';
import { locationOf } from '../support/dev';
import { eventually } from '../support/pace';

const KEY = 'a-key-that-the-user-chose';
const dataDir = mkdtempSync(join(tmpdir(), 'start-test-'));
const children: ChildProcess[] = [];

/** Runs the command until it has printed its curl line or has ended. */
async function start(flags: string[] = [], environment: Record<string, string> = {}) {
  const args = ['--import', 'tsx', 'bin/start.ts', '--port', '0', '--data', dataDir, ...flags];
  const env = { ...process.env, SHORTSTACK_API_KEY: '', ...environment };
  const child = spawn(process.execPath, args, { cwd: join(__dirname, '../..'), env });
  children.push(child);
  const ended = new Promise((resolve) => child.on('close', resolve));
  let output = '';
  const greeted = new Promise<void>((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        if (/^curl .*\n/m.test(output)) resolve();
      });
    }
  });
  await Promise.race([greeted, ended]);
  return {
    output,
    ended,
    pid: child.pid as number,
    url: /http:\/\/[\d.:]+/.exec(output)?.[0],
    runCurlLine: () => {
      const line = `${/^curl .*/m.exec(output)?.[0]} --silent --noproxy '*'`;
      return JSON.parse(execFileSync('/bin/sh', ['-c', line], { env: { ...env, PATH: process.env.PATH } }).toString());
    },
    stop: (signal: NodeJS.Signals) => {
      child.kill(signal);
      return ended;
    },
  };
}

/** Each running process and its parent. A zombie has ended, and only waits to be collected. */
function processes(): { pid: number; parent: number }[] {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=']).toString().trim().split('\n');
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state?.startsWith('Z'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

function descendants(of: number, all = processes()): number[] {
  return all.filter(({ parent }) => parent === of).flatMap(({ pid }) => [pid, ...descendants(pid, all)]);
}

async function survivors(pids: number[]): Promise<number[]> {
  const alive = () => processes().flatMap(({ pid }) => (pids.includes(pid) ? [pid] : []));
  for (let attempt = 0; attempt < 200 && alive().length > 0; attempt++) await sleep(100);
  return alive();
}

afterEach(() => {
  for (const child of children.splice(0)) child.kill('SIGKILL');
});
afterAll(() => rmSync(dataDir, { recursive: true, force: true }));

test('the printed curl line makes a link that survives kill -9, and the restart synthesises nothing', async () => {
  const first = await start();
  const link = first.runCurlLine();
  expect(await locationOf(link.short_url)).toBe('https://example.com/');
  await first.stop('SIGKILL');

  const second = await start();
  expect(second.output).not.toContain('synthesising');
  expect(await locationOf(`${second.url}/${link.short_code}`)).toBe('https://example.com/');
  const keyLine = /Admin key: \w+/;
  expect(second.output).toContain(keyLine.exec(first.output)?.[0]);
  await second.stop('SIGTERM');
});

test.each(['SIGINT', 'SIGTERM', 'SIGKILL'] as const)('%s leaves no process behind', async (signal) => {
  const run = await start();
  const started = descendants(run.pid);
  if (findCacheServer()) expect(started).not.toEqual([]);
  expect(await run.stop(signal)).toBe(signal === 'SIGKILL' ? null : 0);
  expect(await survivors(started)).toEqual([]);
});

test('a data folder keeps its links through kill -9 as regions come, change places and go', async () => {
  const links: { short_code: string }[] = [];
  for (const flags of [[], ['--regions', 'eu-west-1,us-east-1'], ['--regions', 'eu-west-1'], []]) {
    const run = await start(flags);
    links.push(run.runCurlLine());
    for (const { short_code } of links)
      expect(await locationOf(`${run.url}/${short_code}`)).toBe('https://example.com/');
    await run.stop('SIGKILL');
  }
  expect(new Set(links.map(({ short_code }) => short_code)).size).toBe(4);
}, 300_000);

test("the n-th region's API is n ports after the short domain", async () => {
  const taken = await listen(createServer());
  const run = await start(['--regions', 'eu-west-1,us-east-1', '--port', String(taken.port - 2)]);
  await taken.close();
  expect(run.output).toContain(`Port ${taken.port} is already in use`);
});

test.each([
  ['europe', '"europe" is no AWS region'],
  ['us-east-1,us-east-1', 'us-east-1 is listed twice'],
])('--regions %s is refused with the reason', async (regions, reason) => {
  const run = await start(['--regions', regions]);
  expect(run.output).toContain(reason);
  expect(await run.ended).toBe(1);
});

test('a taken port is named in the error', async () => {
  const taken = await listen(createServer());
  const run = await start(['--port', String(taken.port)]);
  await taken.close();
  expect(run.output).toContain(`Port ${taken.port} is already in use`);
  expect(await run.ended).toBe(1);
});

test('a second run on the same data folder is refused, whatever its TMPDIR, and the first goes on', async () => {
  const elsewhere = { TMPDIR: mkdtempSync(join(dataDir, 'tmp-')) };
  const first = await start();
  for (const environment of [{}, elsewhere]) {
    const second = await start([], environment);
    expect(second.output).toContain(`Another run is using the data folder ${dataDir}`);
    expect(await second.ended).toBe(1);
  }
  expect(first.runCurlLine()).toHaveProperty('short_code');
  await first.stop('SIGKILL');
  expect((await start([], elsewhere)).runCurlLine()).toHaveProperty('short_code');
});

test('SHORTSTACK_API_KEY sets the admin key, which is then not printed', async () => {
  const run = await start([], { SHORTSTACK_API_KEY: KEY });
  expect(run.output).not.toContain(KEY);
  expect(run.runCurlLine()).toHaveProperty('short_code');
  await run.stop('SIGTERM');
});

test('with no cache server on PATH it says so in one line and still serves links', async () => {
  const run = await start([], { PATH: join(dataDir, 'no-programs') });
  expect(run.output.match(/^.*cache: false.*$/gm)).toHaveLength(1);
  expect(await locationOf(run.runCurlLine().short_url)).toBe('https://example.com/');
  await run.stop('SIGTERM');
});

test('a click shows in the stats with nothing more to do', async () => {
  const run = await start([], { SHORTSTACK_API_KEY: KEY });
  const { short_url, short_code } = run.runCurlLine();
  await fetch(short_url, { redirect: 'manual', headers: { 'user-agent': AGENTS[0][0] } });
  await eventually(async () => {
    const stats = await fetch(`${run.url}/urls/${short_code}/stats`, { headers: { authorization: `Bearer ${KEY}` } });
    expect((await stats.json()).clicks).toBe(1);
  });
});
