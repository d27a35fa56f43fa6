// This file runs in a CloudFront Function, which has no destructuring, spread, for-of, Map or Set.
import { choose, ROUTING_HEADER, RULE_MARK } from '../../core/routing/choose';
import { visitorOf } from '../../core/routing/visitor';

/** The build imports this from the runtime's `cloudfront` module. */
declare const cf: { logCustomData(text: string): void };

type Fields = Record<string, { value: string; multiValue?: { value: string }[] } | undefined>;

interface Event {
  readonly viewer: { readonly ip: string };
  readonly request: { readonly headers: Fields; readonly querystring: Fields; rawQueryString?(): string | undefined };
  readonly response: { readonly headers: Fields };
}

/**
 * AWS does not say that `rawQueryString` works at the viewer response, where another helper is empty. The parsed query
 * lacks only order and bare names.
 */
function queryOf(request: Event['request']): string {
  const raw = request.rawQueryString ? request.rawQueryString() : undefined;
  if (raw) return raw;
  const pairs = Object.keys(request.querystring).map((name) => {
    const field = request.querystring[name] as NonNullable<Fields[string]>;
    return (field.multiValue ?? [field]).map((each) => `${name}=${each.value}`).join('&');
  });
  return pairs.join('&');
}

function route(event: Event, routing: string): void {
  const sent = (name: string): string => event.request.headers[name]?.value ?? '';
  const headers = event.response.headers;
  const visitor = visitorOf({
    address: event.viewer.ip,
    agent: sent('user-agent'),
    languages: sent('accept-language'),
    country: sent('cloudfront-viewer-country'),
    query: queryOf(event.request),
  });
  const choice = choose(headers.location?.value as string, JSON.parse(routing), visitor);
  headers.location = { value: choice.location };
  if (choice.label) cf.logCustomData(RULE_MARK + encodeURIComponent(choice.label));
}

/** Runs on every response of the link behaviour, cache hits too, and makes a cached redirect this visitor's own. */
export function handler(event: Event): Event['response'] {
  const headers = event.response.headers;
  const routing = headers[ROUTING_HEADER];
  if (!routing) return event.response;
  delete headers[ROUTING_HEADER];
  // CloudFront has its copy by now. No proxy beyond it may give this visitor's answer to another.
  headers['cache-control'] = { value: 'no-store' };
  try {
    route(event, routing.value);
  } catch (error) {
    // The visitor gets the link's own target.
    console.log(`Routing failed: ${(error as Error).name}`);
  }
  return event.response;
}
