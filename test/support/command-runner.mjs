// Runs the built command again and again, since most of a short run's time goes on loading Node's `fetch` and the bundle.
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';

const entry = pathToFileURL(process.argv[2]);
let runs = 0;

async function run({ args, env, cwd }) {
  const output = { stdout: [], stderr: [] };
  for (const [name, chunks] of Object.entries(output)) {
    process[name].removeAllListeners('error').write = (chunk, done) => {
      chunks.push(Buffer.from(chunk));
      done?.();
      return true;
    };
  }
  process.argv.splice(2, Number.POSITIVE_INFINITY, ...args);
  process.env = env;
  process.chdir(cwd);
  process.exitCode = 0;
  // The run ends as a process would, when it has nothing left to wait for.
  process.channel.unref();
  await import(`${entry}?${runs++}`);
  await once(process, 'beforeExit');
  process.channel.ref();
  return { code: process.exitCode, ...output };
}

process.on('message', async (order) => process.send(await run(order)));
