import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { send } from './http';

/**
 * A proxy on loopback. `fate` gets each request, with its `body`, and `forward(base, path?)`, and gives the answer to pass on, or none
 * to drop the connection.
 */
export async function openProxy(fate) {
  const server = createServer(async (request, response) => {
    const { host, ...headers } = request.headers;
    const body = await buffer(request);
    const forward = (base, path = request.url) => send(base, request.method, path, { headers, body });
    const answer = await Promise.resolve(fate(Object.assign(request, { body }), forward)).catch(() => undefined);
    if (answer) response.writeHead(answer.status, answer.headers).end(answer.bytes);
    else response.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
