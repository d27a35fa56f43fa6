import type { VisitField } from './fields';
import { hasUnknownGuard } from './guards';

/** All that a visit needs to know of a link. Valkey holds this, and the read service returns it. */
export interface Destination {
  readonly version: number;
  /** Absent when the link is disabled, blocked or deleted, or has a guard that its reader does not know. */
  readonly location?: string;
  /** Milliseconds since the epoch. */
  readonly expires?: number;
  readonly guards?: readonly string[];
  readonly isAlias?: boolean;
  readonly forwardsPath?: boolean;
}

export class MalformedRow extends Error {
  override readonly name = 'MalformedRow';
}

type Attributes = Readonly<Record<string, unknown>>;

/** The compiler sees to it that a field which affects visits is not left out here. */
function visitFieldsOf(row: Attributes): Record<VisitField, unknown> {
  const { original_url, location = original_url, expires_at, forward_path, disabled, blocked } = row;
  return { original_url: location, expires_at, forward_path, disabled, blocked };
}

function guardsOf({ guards }: Attributes): string[] | undefined {
  if (guards === undefined || Array.isArray(guards)) return guards;
  throw new MalformedRow("The row's guards are not a list.");
}

function timeOf(name: string, value: unknown): number | undefined {
  const time = typeof value === 'string' ? Date.parse(value) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  if (value !== undefined) throw new MalformedRow(`The row's ${name} is not a time.`);
  return undefined;
}

/** Reads a row of the links table. One that was damaged by hand is an error, never a guess. */
export function destinationOf(row: Attributes): Destination {
  const { version, deleted, strategy } = row;
  if (typeof version !== 'number') throw new MalformedRow('The row has no version.');
  const { original_url: location, expires_at, forward_path, disabled, blocked } = visitFieldsOf(row);
  const base = { version, isAlias: !strategy || undefined, forwardsPath: Boolean(forward_path) || undefined };
  if (deleted || disabled || blocked) return base;
  const guards = guardsOf(row);
  if (hasUnknownGuard({ guards })) return { ...base, guards };

  if (typeof location !== 'string' || !/^https?:\/\/[\x21-\x7e]+$/.test(location)) {
    throw new MalformedRow('The row has no target that a header can carry.');
  }
  return { ...base, location, expires: timeOf('expires_at', expires_at), guards };
}
