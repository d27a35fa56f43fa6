import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { type FileHandle, open, stat, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { CliError } from '../../exit';
import { IMPORT_LIMITS, refuseOver } from '../limits';

const CHUNK_BYTES = 65_536;

/** Copies a stream to a file that has no name, so that not even `kill -9` leaves it behind. */
async function spool(stream: AsyncIterable<Buffer>): Promise<FileHandle> {
  const path = join(tmpdir(), `shortstack-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      refuseOver(IMPORT_LIMITS.bytes, size, 'any file', 'Split it');
      await file.appendFile(chunk);
    }
    return file;
  } catch (error) {
    await file.close();
    throw error;
  }
}

async function openFile(path: string): Promise<FileHandle> {
  if (path === '-') return spool(process.stdin);
  const found = await stat(path);
  if (found.isDirectory()) throw new CliError(`${path} is a folder. Import its files one at a time.`);
  return found.isFile() ? open(path) : spool(createReadStream(path));
}

/** The bytes to import. They can be read more than once, so that the whole file is checked before the first write. */
export class Source {
  private constructor(
    private readonly file: FileHandle,
    readonly size: number,
    /** In lower case, with its dot, and without `.gz`. */
    readonly extension: string,
  ) {}

  static async open(path: string): Promise<Source> {
    const extension = extname(path.toLowerCase().replace(/\.gz$/, ''));
    const from = async (file: FileHandle): Promise<Source> => new Source(file, (await file.stat()).size, extension);
    try {
      const source = await from(await openFile(path));
      refuseOver(IMPORT_LIMITS.bytes, source.size, 'any file', 'Split it');
      if ((await source.read(2)).toString('hex') !== '1f8b') return source;
      return await from(await pipeline(source.chunks(), createGunzip(), spool).finally(() => source.close()));
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (!code) throw error;
      if (code.startsWith('Z_')) throw new CliError(`The gzip file is damaged: ${message}.`);
      throw new CliError(
        code === 'ENOENT' && message.includes(`'${path}'`)
          ? `There is no file ${path}.`
          : `Cannot read ${path}: ${message}`,
      );
    }
  }

  async read(most: number, position = 0): Promise<Buffer> {
    const buffer = Buffer.allocUnsafe(Math.min(most, this.size - position));
    const { bytesRead } = await this.file.read({ buffer, position });
    if (bytesRead < buffer.length) throw new CliError('The file became shorter while it was being read.');
    return buffer;
  }

  async *chunks(): AsyncGenerator<Buffer> {
    for (let position = 0; position < this.size; position += CHUNK_BYTES) yield await this.read(CHUNK_BYTES, position);
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
