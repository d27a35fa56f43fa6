import type { Destination } from './destination';

/** How long CloudFront may remember that a code is unknown or gone. Either may be a new link a moment later. */
export const UNKNOWN_SECONDS = 5;

/** CloudFront starts an answer's lifetime when it arrives, a little after the clock was read. */
const TRANSIT_MS = 1000;

export type Answer =
  | { readonly status: 302; readonly location: string; readonly keepSeconds: number }
  | { readonly status: 404 | 410; readonly keepSeconds: number };

export function isLive(
  destination: Destination | undefined,
  now: number,
): destination is Destination & { location: string } {
  return Boolean(destination?.location) && now < (destination?.expires ?? Number.POSITIVE_INFINITY);
}

/** What a visitor gets, and how long CloudFront may repeat it. */
export function answerFor(destination: Destination | undefined, now: number, cacheSeconds: number): Answer {
  if (!isLive(destination, now)) return { status: destination ? 410 : 404, keepSeconds: UNKNOWN_SECONDS };
  const { location, expires = Number.POSITIVE_INFINITY } = destination;
  const secondsLeft = Math.max(0, Math.floor((expires - now - TRANSIT_MS) / 1000));
  return { status: 302, location, keepSeconds: Math.min(cacheSeconds, secondsLeft) };
}

/**
 * Browsers ignore `s-maxage` and keep no 302 unasked, so this binds CloudFront alone. Adding `max-age=0` would turn
 * its request collapsing off. Without `stale-if-error=0` it would serve an expired link during an outage.
 */
export function cacheControl(keepSeconds: number): string {
  return keepSeconds > 0 ? `s-maxage=${keepSeconds}, stale-if-error=0` : 'no-store';
}
