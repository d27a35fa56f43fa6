import type { MiddlewareObj } from '@middy/core';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { NO_CONTENT, type Reply } from './http/reply';

const PREFLIGHT = {
  'access-control-allow-methods': 'GET, POST, PATCH, DELETE',
  'access-control-allow-headers': 'Authorization, Content-Type, Idempotency-Key, If-Match',
  'access-control-max-age': '7200',
};

type Request = { event: APIGatewayProxyEventV2; response?: Reply | null };

/** Lets the pages of the named origins call the API. API Gateway's own CORS would leave preflights to `$default`. */
export function cors(origins: readonly string[]): MiddlewareObj<APIGatewayProxyEventV2, Reply> {
  const withHeaders = (reply: Reply, { headers: { origin = '' } }: APIGatewayProxyEventV2): Reply => {
    if (!origins.includes(origin)) return reply;
    const allowed = { 'access-control-allow-origin': origin, 'access-control-expose-headers': 'ETag, Retry-After' };
    return { ...reply, headers: { ...reply.headers, ...allowed, vary: 'Origin' } };
  };
  const finish = (request: Request): void => {
    if (request.response) request.response = withHeaders(request.response, request.event);
  };
  return {
    before: ({ event }) =>
      event.requestContext.http.method === 'OPTIONS' && origins.includes(event.headers.origin ?? '')
        ? withHeaders({ ...NO_CONTENT, headers: PREFLIGHT }, event)
        : undefined,
    after: finish,
    onError: finish,
  };
}
