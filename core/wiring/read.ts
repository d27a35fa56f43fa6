import type { Destination } from '../links/destination';

/** How long the edge function may look for a link. */
export const LOOK_UP_MS = 3000;

/** How long it waits for one source before it also asks the next. A warm call across an ocean takes less. */
export const HEDGE_MS = 500;

/** The read service is invoked directly, with one of these two as its event. */
export interface ReadRequest {
  readonly code: string;
}

/** Copies these codes' rows into Valkey. The invocation fails unless all of them got there. */
export interface RefreshRequest {
  readonly refresh: readonly string[];
}

export interface ReadResponse {
  /** Null when the region's replica has no such row. Neither that nor a gone link proves what the owner has. */
  readonly destination: Destination | null;
}
