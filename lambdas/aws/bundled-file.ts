import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Reads a JSON file that the stack or the build has put beside the function's bundle. */
export function bundledFile<T>(name: string): T {
  return JSON.parse(readFileSync(join(__dirname, name), 'utf8'));
}
