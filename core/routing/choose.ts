// This file runs in a CloudFront Function, which has no destructuring, spread, for-of, Map or Set.
import { bounded, parametersOf, valuesOf, withQuery } from './query';
import type { Visitor } from './visitor';

/** Carries a link's `Routing` from the edge function to the viewer function, which removes it. */
export const ROUTING_HEADER = 'x-shortstack-routing';

/** Stands before a rule's label in the access log, where a bare "-" means that there is none. */
export const RULE_MARK = 'rule.';

/** A rule that is in force. Each list is met by any of its values. */
export interface Route {
  /** The rule's name, or else its position from 1. */
  readonly label: string;
  readonly to: string;
  readonly percent?: number;
  readonly os?: readonly string[];
  readonly device?: readonly string[];
  readonly country?: readonly string[];
  readonly language?: readonly string[];
  readonly query?: readonly (readonly [name: string, values: readonly string[]])[];
}

/** All that is left to decide for each visitor. A cached one can meet the viewer function of another release. */
export interface Routing {
  readonly routes: readonly Route[];
  readonly forwardsQuery?: boolean;
  /** Differs between links, so that the same visitors are not in every link's first share. */
  readonly salt: string;
}

export interface Choice {
  readonly location: string;
  /** Absent where no rule took the visitor. */
  readonly label?: string;
}

/** A number from 0 to under 100 that the text alone decides: FNV-1a, stirred so that near texts land far apart. */
function lotOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ (text.codePointAt(index) as number), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (((hash ^ (hash >>> 16)) >>> 0) / 4294967296) * 100;
}

const isAmong = (value: string | undefined, wanted?: readonly string[]): boolean =>
  !wanted || wanted.includes(value as string);

function firstMatch(routes: readonly Route[], visitor: Visitor): Route | undefined {
  const language = `${visitor.language}-`;
  let parameters: ReturnType<typeof parametersOf> | undefined;
  const hasParameter = (wanted: readonly [string, readonly string[]]): boolean => {
    parameters = parameters ?? parametersOf(bounded(visitor.query));
    return valuesOf(parameters, wanted[0]).some((value) => wanted[1].includes(value));
  };
  return routes.find(
    (route) =>
      route.percent === undefined &&
      isAmong(visitor.os, route.os) &&
      isAmong(visitor.device, route.device) &&
      isAmong(visitor.country, route.country) &&
      (!route.language || route.language.some((each) => language.startsWith(`${each}-`))) &&
      (!route.query || route.query.every(hasParameter)),
  );
}

function shareOf(routing: Routing, visitor: Visitor): Route | undefined {
  const shares = routing.routes.filter((route) => route.percent !== undefined);
  if (shares.length === 0) return undefined;
  // Encoded, because njs counts an emoji as one character and Node as two.
  let lot = lotOf(`${encodeURIComponent(routing.salt)} ${visitor.identity}`);
  return shares.find((route) => {
    lot -= route.percent as number;
    return lot < 0;
  });
}

/** Where one visitor goes. `byDefault` is the link's own target. */
export function choose(byDefault: string, routing: Routing, visitor: Visitor): Choice {
  const route = firstMatch(routing.routes, visitor) ?? shareOf(routing, visitor);
  const target = route ? route.to : byDefault;
  return { location: routing.forwardsQuery ? withQuery(target, bounded(visitor.query)) : target, label: route?.label };
}
