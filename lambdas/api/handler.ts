import middy, { type MiddlewareObj } from '@middy/core';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { Problem } from '../../core/api/problem';
import { apiSettings } from '../../core/wiring/settings';
import { cors } from './cors';
import { problemFor } from './http/failure';
import { problemReply, type Reply } from './http/reply';
import { route } from './http/router';
import { logger } from './log';
import { servicesFor } from './services';

type Middleware = MiddlewareObj<APIGatewayProxyEventV2, Reply>;

const services = servicesFor(apiSettings.read());

// Fetched now, beside the first request's key check instead of after it. A failure is not kept, so a create asks again.
void Promise.allSettled([services.codeSecret(), services.origins()]);

const requestLog: Middleware = {
  before: ({ event }) => logger.appendKeys({ request_id: event.requestContext.requestId, route: event.routeKey }),
};

const errorsAsProblems: Middleware = {
  onError: (request) => {
    const isWrite = !['GET', 'HEAD'].includes(request.event.requestContext.http.method);
    request.response = problemReply(problemFor(request.error, { isWrite }));
  },
};

/** Left to time out, the function would give API Gateway's bare 500, which no client retries. */
const outOfTime = {
  timeoutEarlyInMillis: 500,
  timeoutEarlyResponse: () => {
    throw new Problem('unavailable', 'The request ran out of time.');
  },
};

export const handler = middy<APIGatewayProxyEventV2, Reply>(outOfTime)
  .use([requestLog, cors(services.settings.corsOrigins), errorsAsProblems])
  .handler((event) => route(event, services));
