// One process that synthesises for every test file, because loading the CDK takes far longer than a synthesis does.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { context } from '../../cdk.json';
import { shortstackApp } from '../../lib/app';
import { NO_STACK_TRACES, root, run, scratch } from './assembly';
import { addTeam } from './team';

const assemblies = new Map();

function assemblyFor({ roles, ...settings }) {
  const shortstack = { ...context.shortstack, ...settings };
  const key = JSON.stringify([Object.entries(shortstack).sort(), roles]);
  if (!assemblies.has(key)) {
    const app = shortstackApp({
      outdir: scratch('assembly'),
      treeMetadata: false,
      context: { ...context, shortstack, ...NO_STACK_TRACES },
    });
    if (roles) addTeam(app, roles);
    assemblies.set(key, app.synth().directory);
  }
  return assemblies.get(key);
}

/** In a process of its own, so that no test of the app waits for the validator. */
async function synthesiseExamples() {
  const CDK_OUTDIR = scratch('examples');
  const args = [...process.execArgv, 'test/platform/synthesise-examples.ts'];
  await run(process.execPath, args, { cwd: root, env: { ...process.env, CDK_OUTDIR } });
  return CDK_OUTDIR;
}

let examples;

const ROUTES = {
  '/app': (body) => assemblyFor(JSON.parse(body)),
  '/examples': () => (examples ??= synthesiseExamples()),
};

const server = createServer(async (request, response) => {
  try {
    response.end(await ROUTES[request.url](await text(request)));
  } catch (error) {
    response.writeHead(500).end(error.stack);
  }
});
// A connection that was idle would time out during a synthesis, with the next request already on it.
server.keepAliveTimeout = 0;
server.listen(0, '127.0.0.1', () => process.send(`http://127.0.0.1:${server.address().port}`));
process.on('disconnect', () => process.exit());
