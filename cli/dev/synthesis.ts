import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CliError, EXIT } from '../exit';
import { removeAtExit } from '../leftovers';

interface Project {
  app?: string;
  build?: string;
  context?: object;
}

/** What the CDK's command would take from the credentials. */
const STAND_INS = { CDK_DEFAULT_ACCOUNT: '000000000000', CDK_DEFAULT_REGION: 'us-east-1' };

function readJson(file: string): object {
  try {
    return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  } catch (error) {
    throw new CliError(`${file} cannot be read: ${(error as Error).message}`);
  }
}

function pairOf(typed: string): [string, string] {
  const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(typed) ?? [];
  if (!key) throw new CliError(`--context takes key=value, not "${typed}".`);
  return [key, value];
}

function run(command: string, environment: Record<string, string> = {}): void {
  const env = { ...STAND_INS, ...process.env, ...environment };
  // What the app prints goes to stderr, so that stdout stays ours.
  const { status } = spawnSync(command, { shell: true, env, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new CliError(`"${command}" failed, so there is no stack to run.`, EXIT.failed);
}

const isAssembly = (folder: string): boolean => existsSync(join(folder, 'manifest.json'));

/** Runs the app as `cdk synth` does, but never calls AWS: a look-up that is not cached gets the CDK's dummy value. */
export function assemblyOf(typedApp: string | undefined, pairs: string[] = []): string {
  const project: Project = readJson('cdk.json');
  const app = typedApp ?? project.app;
  if (!app) throw new CliError('No cdk.json here names an app. Run this in the folder of your CDK app, or give --app.');
  if (isAssembly(app)) return app;

  const context = {
    ...readJson('cdk.context.json'),
    ...project.context,
    ...Object.fromEntries(pairs.map(pairOf)),
    // The shortener's bundles are prebuilt, and other stacks' might need Docker.
    'aws:cdk:bundling-stacks': [],
  };
  const folder = mkdtempSync(join(tmpdir(), 'shortstack-dev-'));
  removeAtExit(folder);
  // In a file, because cached look-ups soon outgrow what a variable may hold.
  const contextFile = join(folder, 'context.json');
  writeFileSync(contextFile, JSON.stringify(context));

  if (project.build) run(project.build);
  const command = /^\S+\.[cm]?js$/.test(app) ? `"${process.execPath}" ${app}` : app;
  run(command, { CDK_OUTDIR: folder, CONTEXT_OVERFLOW_LOCATION_ENV: contextFile });
  if (isAssembly(folder)) return folder;
  throw new CliError(`"${app}" wrote no assembly. If the app sets its own outdir, give that folder as --app.`);
}
