import type { Destination } from './destination';
import { withForwardedPath } from './forward-path';
import { hasUnknownGuard } from './guards';
import type { Pages } from './namespaces';
import { MAX_TARGET_BYTES } from './target';

/** How long CloudFront may remember that a code is unknown or gone. Either may be a new link a moment later. */
export const UNKNOWN_SECONDS = 5;

/** CloudFront starts an answer's lifetime when it arrives, a little after the clock was read. */
const TRANSIT_MS = 1000;

/** A request for a link, with the settings of the site that it came to. */
export interface Visit {
  /** Whether the path is the link's one spelling that a purge clears. No other may be kept. */
  readonly canonical: boolean;
  /** What followed the link's code in the path. */
  readonly rest?: string;
  readonly cacheSeconds: number;
  readonly pages: Pages;
}

/** The team's own pages get a 307, so that an access log can tell them from clicks. */
export type Answer =
  | { readonly status: 302 | 307; readonly location: string; readonly keepSeconds: number }
  | { readonly status: 404 | 410 | 414 | 503; readonly keepSeconds: number };

export function isLive(link: Destination | undefined, now: number): link is Destination & { location: string } {
  return Boolean(link?.location) && now < (link?.expires ?? Number.POSITIVE_INFINITY);
}

function answerFor(link: Destination | undefined, visit: Visit, now: number): Answer {
  if (link && hasUnknownGuard(link)) return { status: 503, keepSeconds: 0 };
  if (isLive(link, now)) {
    const { forwardsPath, expires = Number.POSITIVE_INFINITY } = link;
    const location = forwardsPath ? withForwardedPath(link.location, visit.rest ?? '') : link.location;
    if (location.length > MAX_TARGET_BYTES) return { status: 414, keepSeconds: 0 };
    const secondsLeft = Math.max(0, Math.floor((expires - now - TRANSIT_MS) / 1000));
    return { status: 302, location, keepSeconds: Math.min(visit.cacheSeconds, secondsLeft) };
  }
  const page = link ? visit.pages.goneUrl : visit.pages.unknownUrl;
  if (page) return { status: 307, location: page, keepSeconds: UNKNOWN_SECONDS };
  // CloudFront keeps no 410, so a lifetime would bind only other caches, which no purge reaches.
  return link ? { status: 410, keepSeconds: 0 } : { status: 404, keepSeconds: UNKNOWN_SECONDS };
}

/** What a visitor gets, and how long CloudFront may repeat it. `link` is absent if there is none. */
export function resolve(link: Destination | undefined, visit: Visit, now: number): Answer {
  const answer = answerFor(link, visit, now);
  return visit.canonical ? answer : { ...answer, keepSeconds: 0 };
}
