import type { Handler } from '../http/call';
import { binary } from '../http/reply';
import { findLink, present } from './read';

export const getQr: Handler<'getQr'> = async (call) => {
  const { short_url } = await present(await findLink(call), call.services, 0);
  // The encoder builds its tables as it loads, which other routes' cold starts need not wait for.
  const { qrPng, qrSvg } = await import('./qr-image');
  return call.query.format === 'png'
    ? binary('image/png', qrPng(short_url))
    : binary('image/svg+xml', Buffer.from(qrSvg(short_url)));
};
