import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import type * as z from 'zod/mini';
import type { ROUTES, RouteName } from '../../../core/api/routes';
import type { Caller } from '../access/authenticate';
import type { Services } from '../services';
import type { Reply } from './reply';

/** Who is acting, and with what. */
export interface Actor {
  readonly caller: Caller;
  readonly services: Services;
}

type Spec<Name extends RouteName> = (typeof ROUTES)[Name];
type Parsed<Name extends RouteName, Part extends string> =
  Spec<Name> extends Record<Part, infer S> ? z.infer<S> : undefined;

/** A request that has passed its route's checks. */
export interface Call<Name extends RouteName> {
  readonly event: APIGatewayProxyEventV2;
  readonly services: Services;
  readonly caller: Spec<Name> extends { scope: string } ? Caller : undefined;
  readonly query: Parsed<Name, 'query'>;
  readonly body: Parsed<Name, 'body'>;
}

export type Handler<Name extends RouteName> = (call: Call<Name>) => Promise<Reply>;
