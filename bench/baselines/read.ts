import { sign } from 'aws4';
import Valkey from 'iovalkey';
import { readSettings } from '../../core/wiring/settings';
import { callTable } from './signed-fetch';

const { region, cacheName, cacheHost, cachePort, cacheUser } = readSettings.read();
const query = `Action=connect&User=${cacheUser}&ResourceType=ServerlessCache&X-Amz-Expires=900`;
const token = sign({ service: 'elasticache', region, host: cacheName, path: `/?${query}`, signQuery: true });

const valkey = new Valkey(Number(cachePort), cacheHost, {
  tls: {},
  username: cacheUser,
  password: `${cacheName}${token.path}`,
  lazyConnect: true,
  enableReadyCheck: false,
});

/** Cache-aside over one plain connection, with no versions, timeouts or metrics. */
export async function handler({ code }: { code: string }): Promise<string> {
  const cached = await valkey.get(`link:${code}`);
  if (cached) return cached;
  const Key = { short_code: { S: code } };
  const { Item } = await callTable<{ Item: { original_url: { S: string } } }>('GetItem', { Key });
  await valkey.set(`link:${code}`, Item.original_url.S);
  return Item.original_url.S;
}
