import type { StoredRule } from '../routing/routes';
import type { VisitField } from './fields';
import { guardsOf, hasUnknownGuard, isGated, unlocked } from './guards';
import { isAppScheme, schemeOf } from './schemes';

/** All that a visit needs to know of a link. Valkey holds this, and the read service returns it. */
export interface Destination {
  readonly version: number;
  readonly isAlias?: boolean;
  readonly forwardsPath?: boolean;
  /** The guards that stand between a visitor and the target. */
  readonly guards?: readonly string[];
  /** Milliseconds since the epoch. */
  readonly starts?: number;
  readonly expires?: number;
  readonly fallback?: string;
  /** Only the gate function knows this. */
  readonly isUsedUp?: boolean;
  /** Absent when the link is disabled, blocked, deleted or behind a guard, and so are the two below. */
  readonly location?: string;
  readonly rules?: readonly StoredRule[];
  readonly forwardsQuery?: boolean;
}

export class MalformedRow extends Error {
  override readonly name = 'MalformedRow';
}

type Attributes = Readonly<Record<string, unknown>>;

/** The compiler sees to it that a field which affects visits is not left out here. */
function visitFieldsOf(row: Attributes): Record<VisitField, unknown> {
  const { expires_at, starts_at, forward_path, forward_query, rules, password, max_clicks, disabled, blocked } = row;
  const targets = {
    original_url: row.location ?? row.original_url,
    fallback_url: row.fallback_location ?? row.fallback_url,
  };
  return {
    ...targets,
    expires_at,
    starts_at,
    forward_path,
    forward_query,
    rules,
    password,
    max_clicks,
    disabled,
    blocked,
  };
}

function timeOf(name: string, value: unknown): number | undefined {
  const time = typeof value === 'string' ? Date.parse(value) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  if (value !== undefined) throw new MalformedRow(`The row's ${name} is not a time.`);
  return undefined;
}

function locationOf(value: unknown): string {
  const isSendable = typeof value === 'string' && /^[\x21-\x7e]+$/.test(value);
  if (isSendable && (/^https?:\/\/./.test(value) || isAppScheme(schemeOf(value)))) return value;
  throw new MalformedRow('The row has no target that a header can carry.');
}

function rulesOf(text: unknown): StoredRule[] | undefined {
  if (text === undefined) return undefined;
  try {
    const rules: StoredRule[] = JSON.parse(text as string);
    for (const { url, location = url } of rules) locationOf(location);
    return rules;
  } catch {
    throw new MalformedRow("The row's rules cannot be read.");
  }
}

/**
 * Reads a row of the links table. One that was damaged by hand is an error, never a guess. `isOpened` is for a visitor
 * whom the gate function has let past the link's password and limit.
 */
export function destinationOf(stored: Attributes, now = Date.now(), { isOpened = false } = {}): Destination {
  const row = unlocked(stored);
  const { version, deleted, strategy, guards: named } = row;
  if (typeof version !== 'number') throw new MalformedRow('The row has no version.');
  const fields = visitFieldsOf(row);
  const base = { version, isAlias: !strategy || undefined, forwardsPath: Boolean(fields.forward_path) || undefined };
  if (deleted || fields.disabled || fields.blocked) return base;

  if (named !== undefined && !Array.isArray(named)) throw new MalformedRow("The row's guards are not a list.");
  const guards = guardsOf({ ...fields, guards: named });
  if (hasUnknownGuard({ guards })) return { ...base, guards };
  const [starts, expires] = [timeOf('starts_at', fields.starts_at), timeOf('expires_at', fields.expires_at)];
  const timed = {
    ...base,
    starts,
    expires,
    fallback: fields.fallback_url ? locationOf(fields.fallback_url) : undefined,
  };
  const isWithheld = isGated({ guards }) && !isOpened;
  if (isWithheld || (starts !== undefined && now < starts)) return { ...timed, guards };
  const forwardsQuery = Boolean(fields.forward_query) || undefined;
  return { ...timed, location: locationOf(fields.original_url), rules: rulesOf(fields.rules), forwardsQuery };
}
