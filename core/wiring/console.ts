export const CONSOLE_PATH = '/_/console';

/** Routes of the write service that are no part of the API, and so not in its OpenAPI document. */
export const CONSOLE_ROUTES = [CONSOLE_PATH, `${CONSOLE_PATH}/{asset}`];

/** The built console, beside the write service's bundle. As one file, it is replaced in one step. */
export const CONSOLE_FILE = 'console.json';

export interface ConsoleFile {
  readonly type: string;
  /** In base64. */
  readonly gzipped: string;
}

export interface BuiltConsole {
  readonly page: ConsoleFile;
  /** By name. Each name holds a hash of the contents. */
  readonly assets: Readonly<Record<string, ConsoleFile>>;
  /** Of the one script that may run, as `sha256-...`. */
  readonly scriptHash: string;
}
