import { unescape as decode } from 'node:querystring';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { Problem } from '../../../core/api/problem';
import { ROUTES, type Route, type RouteName } from '../../../core/api/routes';
import { authenticate, type Caller } from '../access/authenticate';
import { createKey, getIdentity, listKeys, revokeKey } from '../access/keys';
import { consoleReply } from '../console/serve';
import { createUrls } from '../links/batch';
import { listUrls } from '../links/list';
import { getQr } from '../links/qr';
import { createUrl, deleteUrl, editUrl, getUrl } from '../links/read';
import type { Services } from '../services';
import { getStats } from '../stats/link-stats';
import { getHealth, getOpenApi } from './about';
import { readJson } from './body';
import type { Call, Handler } from './call';
import type { Reply } from './reply';
import { validate, validateQuery } from './validate';

const HANDLERS: { [Name in RouteName]: Handler<Name> } = {
  createUrl,
  createUrls,
  listUrls,
  getUrl,
  editUrl,
  deleteUrl,
  getStats,
  getQr,
  createKey,
  listKeys,
  revokeKey,
  getIdentity,
  getHealth,
  getOpenApi,
};

const BY_ROUTE_KEY = new Map(
  Object.entries(ROUTES).map(([name, { method, path }]) => [`${method} ${path}`, name as RouteName]),
);

/** The routes that have this path, each with the path's parameters. */
function routesAt(path: string): { name: RouteName; method: string; pathParameters: Record<string, string> }[] {
  const segments = path.split('/');
  return Object.entries(ROUTES).flatMap(([name, route]) => {
    const parts = route.path.split('/');
    if (parts.length !== segments.length) return [];
    const pathParameters: Record<string, string> = {};
    for (const [index, part] of parts.entries()) {
      const segment = segments[index];
      if (segment && part.startsWith('{')) pathParameters[part.slice(1, -1)] = decode(segment);
      else if (part !== segment) return [];
    }
    return { name: name as RouteName, method: route.method, pathParameters };
  });
}

/** API Gateway's `$default` route brings what no other route matched. A HEAD is a GET, whose body the gateway drops. */
function unrouted(event: APIGatewayProxyEventV2, services: Services): Promise<Reply> {
  const routes = routesAt(event.rawPath);
  if (routes.length === 0) throw new Problem('not_found', 'The API has no such path.');
  const get = routes.find(({ method }) => method === 'GET');
  if (get && event.requestContext.http.method === 'HEAD') {
    return dispatch(get.name, { ...event, pathParameters: get.pathParameters }, services);
  }
  const allow = [...new Set(routes.flatMap(({ method }) => (method === 'GET' ? ['GET', 'HEAD'] : method)))].join(', ');
  throw new Problem('method_not_allowed', `This path takes only ${allow}.`, { allow });
}

async function admit(name: RouteName, event: APIGatewayProxyEventV2, services: Services): Promise<Caller | undefined> {
  const { scope, method, path }: Route = ROUTES[name];
  if (!scope) return undefined;
  const caller = await authenticate(event.headers.authorization, services);
  if (scope !== 'any') caller.require(scope, `${method} ${path}`);
  // A batch counts its links instead.
  if (name !== 'createUrls' && !(await services.rateLimiter.take(caller, 1))) throw services.rateLimiter.refusal();
  return caller;
}

async function dispatch<Name extends RouteName>(
  name: Name,
  event: APIGatewayProxyEventV2,
  services: Services,
): Promise<Reply> {
  const spec: Route = ROUTES[name];
  const caller = await admit(name, event, services);
  const query = spec.query && validateQuery(spec.query, event.rawQueryString);
  const body = spec.body && validate(spec.body, readJson(event));
  return HANDLERS[name]({ event, services, caller, query, body } as Call<Name>);
}

export async function route(event: APIGatewayProxyEventV2, services: Services): Promise<Reply> {
  const name = BY_ROUTE_KEY.get(event.routeKey);
  if (name) return dispatch(name, event, services);
  return (await consoleReply(event)) ?? unrouted(event, services);
}
