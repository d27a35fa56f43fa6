import { join } from 'node:path';
import { Database } from './services/dynamodb/database';

/**
 * Claims a data folder and gives the function that releases it. The lock is an empty database's: LevelDB holds it
 * through the kernel, so unlike a pid file it cannot outlive its owner.
 */
export async function lockDataDir(directory: string): Promise<() => Promise<void>> {
  const lock = await Database.open(join(directory, 'lock')).catch((error) => {
    if (error.cause?.code !== 'LEVEL_LOCKED') throw error;
    throw new Error(`Another run is using the data folder ${directory}. Stop it, or choose another with --data.`);
  });
  return () => lock.close();
}
