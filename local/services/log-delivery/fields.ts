import { type HttpRequest, type HttpResponse, splitUrl } from '../../network/http';

export interface Exchange {
  request: HttpRequest;
  response: HttpResponse;
  startedAt: number;
}

/** Node hands over a header's bytes as Latin-1. A `%` is encoded too, so a path's own escapes are encoded twice. */
const encode = (text: string): string =>
  text.replace(
    /[^!-~]|["#%'<>[\\\]^`{|}~]/g,
    (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );

/** The fields of CloudFront's standard logs that the runner can fill in. */
export const FIELDS: Record<string, (exchange: Exchange) => string | number | undefined> = {
  'timestamp(ms)': () => Date.now(),
  'time-taken': ({ startedAt }) => ((Date.now() - startedAt) / 1000).toFixed(3),
  'c-country': ({ request }) => request.headers['cloudfront-viewer-country'],
  'cs-method': ({ request }) => request.method,
  'cs-uri-stem': ({ request }) => splitUrl(request.url).path,
  'cs(Referer)': ({ request }) => request.headers.referer,
  'cs(User-Agent)': ({ request }) => request.headers['user-agent'],
  'sc-status': ({ response }) => response.status,
  'viewer-response-log-data': () => undefined,
  'x-edge-location': () => 'LOC1-P1',
  'x-edge-result-type': ({ response }) => response.headers['x-cache']?.split(' ')[0],
  'x-host-header': ({ request }) => request.headers.host,
};

export function logLine(fields: readonly string[], exchange: Exchange): string {
  const values = fields.map((name) => [name, encode(String(FIELDS[name]?.(exchange) || '-'))]);
  return `${JSON.stringify(Object.fromEntries(values))}\n`;
}
