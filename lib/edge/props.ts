import { Duration } from 'aws-cdk-lib';
import type { Pages } from '../../core/links/namespaces';
import { parseTarget, refuseOwnDomain } from '../../core/links/target';
import { DAY_SECONDS, InvalidProp, seconds } from '../checks';

/** Each URL reaches the edge function in an origin custom header, which holds 1,783 characters. */
const MAX_REDIRECT_LENGTH = 1500;

/** Each is the URL of a page, and is sent as a 307. */
export interface RedirectOptions {
  /**
   * Where `/` leads.
   * @default - it counts as an unknown link
   */
  readonly root?: string;

  /**
   * Where an unknown link leads.
   * @default - a small page with the status 404
   */
  readonly unknown?: string;

  /**
   * Where an expired, disabled, blocked or deleted link leads.
   * @default - a small page with the status 410
   */
  readonly gone?: string;
}

export interface EdgeProps {
  /**
   * How long CloudFront keeps a redirect, unless the link expires sooner.
   * @default - one hour
   */
  readonly redirectTtl?: Duration;

  /**
   * Your own pages for visits that reach no link.
   * @default - small built-in pages
   */
  readonly redirects?: RedirectOptions;

  /**
   * Whether links may have `rules` and `forward_query`. They need a CloudFront Function, which runs on every redirect.
   * @default true
   */
  readonly routing?: boolean;
}

/** The edge function's settings that come from props. */
export type EdgeConfig = ReturnType<typeof edgeOf>;

export function edgeOf({ redirectTtl, redirects, routing = true }: EdgeProps, domain?: DomainNames) {
  const cacheSeconds = seconds('redirectTtl', redirectTtl ?? Duration.hours(1), 0, DAY_SECONDS);
  return { cacheSeconds, routing, ...pagesOf('redirects', redirects, domain) };
}

/** The deployment's own names, to which no page may lead. */
interface DomainNames {
  readonly names: readonly { readonly name: string }[];
}

export function pagesOf(prop: string, redirects: RedirectOptions = {}, domain?: DomainNames): Pages {
  const ownOrigins = domain?.names.map(({ name }) => `https://${name}`) ?? [];
  const locationOf = (kind: keyof RedirectOptions): string | null => {
    const typed = redirects[kind];
    if (typed === undefined) return null;
    try {
      const target = parseTarget(typed);
      // Pages under /_/ are not links, so they cannot loop.
      if (!new URL(target.location).pathname.startsWith('/_/')) refuseOwnDomain(target, ownOrigins);
      if (JSON.stringify(target.location).length <= MAX_REDIRECT_LENGTH) return target.location;
    } catch (error) {
      const cause = (error as Error).message.replace('original_url', 'It');
      throw new InvalidProp(`${prop}.${kind}`, typed, `${cause} Give the URL of a page elsewhere`);
    }
    throw new InvalidProp(`${prop}.${kind}`, typed, `give a URL of up to ${MAX_REDIRECT_LENGTH} characters`);
  };
  return {
    rootUrl: locationOf('root'),
    unknownUrl: locationOf('unknown'),
    goneUrl: locationOf('gone'),
  };
}
