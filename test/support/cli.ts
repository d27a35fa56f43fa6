import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { root } from './assembly';

export const CLI = join(root, 'dist/cli/shortstack.mjs');

/** A short run spends half its time on optimising the HTTP parser of `fetch` and on reading extra certificates. */
export const QUICK_START = { flags: ['--liftoff-only'], env: { NODE_EXTRA_CA_CERTS: undefined } };

function resultOf(code, bytes, stderr) {
  const result = { code, stdout: bytes.toString(), stderr: stderr.toString() };
  return Object.defineProperties(result, { bytes: { value: bytes }, json: { get: () => JSON.parse(bytes) } });
}

function inOwnProcess({ args, env, cwd }, input) {
  const child = spawn(process.execPath, [...QUICK_START.flags, CLI, ...args], { cwd, env });
  child.stdin.on('error', () => {}).end(input);
  const ended = Promise.all([once(child, 'close'), buffer(child.stdout), buffer(child.stderr)]);
  const done = ended.then(([[code, signal], stdout, stderr]) => resultOf(code ?? signal, stdout, stderr));
  return Object.assign(done, { child });
}

const idle = [];
afterAll(() => {
  for (const runner of idle.splice(0)) runner.kill('SIGKILL');
});

function inWarmProcess(order) {
  const options = { execArgv: QUICK_START.flags, env: order.env, stdio: 'ignore', serialization: 'advanced' };
  const runner = idle.pop() ?? fork(join(__dirname, 'command-runner.mjs'), [CLI], options);
  return new Promise((resolve, reject) => {
    const crashed = (code) => reject(new Error(`shortstack ${order.args.join(' ')} crashed with the code ${code}.`));
    runner.once('exit', crashed).send(order);
    runner.once('message', ({ code, stdout, stderr }) => {
      idle.push(runner.off('exit', crashed));
      resolve(resultOf(code, Buffer.concat(stdout), Buffer.concat(stderr)));
    });
  });
}

/**
 * Runs the built command, against `stack` if one is given, and gives `{ code, stdout, stderr, bytes, json }`. With
 * `input` for its stdin, which may be empty, it gets a process of its own, which the promise has as `child`.
 */
export function shortstack(args, { stack, key = stack?.adminKey, env, input, cwd = root } = {}) {
  const all = { ...process.env, ...QUICK_START.env, SHORTSTACK_URL: stack?.cloud.url, SHORTSTACK_API_KEY: key, ...env };
  const order = { args, env: all, cwd };
  return input === undefined ? inWarmProcess(order) : inOwnProcess(order, input);
}
