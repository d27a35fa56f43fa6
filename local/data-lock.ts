import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

async function isHeld(path: string): Promise<boolean> {
  const probe = connect(path);
  const [attempt] = await Promise.allSettled([once(probe, 'connect')]);
  probe.destroy();
  return attempt.status === 'fulfilled';
}

/** Notes a temporary folder in the data folder, and gives the others that runs have noted there. */
function otherLockFolders(directory: string, own: string): string[] {
  const file = join(directory, 'lock-folders');
  const noted = () => readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n');
  if (!noted().includes(own)) appendFileSync(file, `${own}\n`);
  return noted().filter((folder) => folder && folder !== own);
}

/**
 * Claims a data folder and gives the function that releases it. The lock is a listening socket, which unlike a pid file
 * cannot outlive its owner. It is in the temporary folder, because a socket's path may have only about 100 bytes.
 * Another run may have another TMPDIR, so each takes its own lock first, and then looks for one in the others' folders.
 */
export async function lockDataDir(directory: string): Promise<() => void> {
  mkdirSync(directory, { recursive: true });
  const id = createHash('sha256').update(realpathSync(directory)).digest('hex').slice(0, 16);
  const socketIn = (folder: string): string => join(folder, `local-data-${id}.sock`);
  const inUse = new Error(`Another run is using the data folder ${directory}. Stop it, or choose another with --data.`);

  const own = realpathSync(tmpdir());
  if (await isHeld(socketIn(own))) throw inUse;
  rmSync(socketIn(own), { force: true });
  const server = createServer((socket) => socket.destroy()).listen(socketIn(own));
  await once(server, 'listening');
  const release = (): void => void server.close();

  const held = await Promise.all(otherLockFolders(directory, own).map(socketIn).map(isHeld));
  if (!held.includes(true)) return release;
  release();
  throw inUse;
}
