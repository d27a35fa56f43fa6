/** All that a redirect needs to know of a link. Valkey holds this, and the read service returns it. */
export interface Destination {
  readonly version: number;
  /** Absent when the link is disabled, blocked or deleted. */
  readonly location?: string;
  /** Milliseconds since the epoch. */
  readonly expires?: number;
}

export class MalformedRow extends Error {
  override readonly name = 'MalformedRow';
}

/** Reads a row of the links table. One that was damaged by hand is an error, never a guess. */
export function destinationOf(row: Readonly<Record<string, unknown>>): Destination {
  const version = row.version;
  if (typeof version !== 'number') throw new MalformedRow('The row has no version.');
  if (row.deleted || row.disabled || row.blocked) return { version };

  const location = row.location ?? row.original_url;
  if (typeof location !== 'string' || !/^https?:\/\/[\x21-\x7e]+$/.test(location)) {
    throw new MalformedRow('The row has no target that a header can carry.');
  }
  if (row.expires_at === undefined) return { version, location };
  const expires = typeof row.expires_at === 'string' ? Date.parse(row.expires_at) : Number.NaN;
  if (Number.isNaN(expires)) throw new MalformedRow("The row's expires_at is not a time.");
  return { version, location, expires };
}
