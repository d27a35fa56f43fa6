import type { Readable } from 'node:stream';
import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { clientSettings, reach } from '../aws/clients';

/** CloudWatch starts a new file at 75 MB. */
const MAX_FILE_MEGABYTES = 200;
const DOWNLOAD_MS = 60_000;
const STORE = 'The log bucket';

/** No retry would help. */
export class BadLogFile extends Error {
  override readonly name = 'BadLogFile';

  constructor(fault: string) {
    super(`The log file ${fault}.`);
  }
}

export class LogFiles {
  private readonly client: S3Client;

  constructor(
    private readonly bucket: string,
    region: string,
  ) {
    this.client = new S3Client(clientSettings(region));
  }

  /** Whole, and still zipped: S3 drops a download that stands idle, as it would while counts are written. */
  async read(key: string): Promise<Buffer> {
    const command = new GetObjectCommand({ Bucket: this.bucket, Key: key });
    const signal = AbortSignal.timeout(DOWNLOAD_MS);
    const { Body, ContentLength = 0 } = await reach(STORE, this.client.send(command, { abortSignal: signal }));
    const body = Body as Readable;
    if (ContentLength > MAX_FILE_MEGABYTES * 1e6) {
      body.destroy();
      throw new BadLogFile(`is over the limit of ${MAX_FILE_MEGABYTES} MB`);
    }
    return Buffer.concat(await reach(STORE, body.toArray({ signal })));
  }
}
