import { gunzipSync } from 'node:zlib';
import { parquetReadObjects } from 'hyparquet';

export const filesUnder = (bucket, folder) => [...bucket.objects].filter(([key]) => key.startsWith(`${folder}/`));

/** Every row of Parquet in a folder of the log bucket, with its file's `day`. */
export async function clickRows(bucket, folder = 'clicks') {
  const files = filesUnder(bucket, folder).map(async ([key, body]) => {
    const file = Uint8Array.from(body).buffer;
    const rows = await parquetReadObjects({
      file,
      compressors: { GZIP: (bytes) => Uint8Array.from(gunzipSync(bytes)) },
    });
    return rows.map((row) => ({ ...row, day: key.split('/').slice(1, -1).join('/') }));
  });
  return (await Promise.all(files)).flat();
}
