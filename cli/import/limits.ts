import { CliError } from '../exit';

const MB = 1_000_000;

export const IMPORT_LIMITS = {
  /** Any file, once unpacked. */
  bytes: 5000 * MB,
  links: 10_000_000,
  /** Each costs a request, to learn whether it is the deployment's. */
  domains: 200,
  lineCharacters: MB,
  /** The lines that one row of CSV may span. */
  rowLines: 1000,
  jsonFields: 1000,
  /** These formats are read whole. */
  jsonBytes: 100 * MB,
  xlsxBytes: 30 * MB,
  xlsxUnpackedBytes: 200 * MB,
} as const;

export const megabytes = (bytes: number): string => `${Math.ceil(bytes / MB).toLocaleString('en')} MB`;

export function refuseOver(limit: number, bytes: number, kind: string, advice: string): void {
  if (bytes > limit)
    throw new CliError(`The file is too large: the limit for ${kind} is ${megabytes(limit)}. ${advice}.`);
}
