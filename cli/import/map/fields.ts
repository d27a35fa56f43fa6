import { LIMITS } from '../../../core/api/limits';
import { Problem } from '../../../core/api/problem';
import type { CreateRequest } from '../../../core/api/schemas';
import { parseTarget } from '../../../core/links/target';
import { type Notes, quoted } from '../notes';
import type { Cells } from './cells';
import { type DateStyle, readDate } from './dates';
import { isNothing, RowError, readCount, readFlag, readList } from './values';

export interface Conventions extends DateStyle {
  readonly tagSeparator: string;
}

const ACTIVE = /^(|active|enabled|live|published|public|ok|on|true|yes|1|30[1278])$/i;
const BLOCKED = /^(blocked|banned|spam|phishing|malware)$/i;
const DISABLED = /^(disabled|inactive|deactivated|paused|suspended|deleted|removed|trash(ed)?|off|false|no)$/i;
const ARCHIVED = /^(archived|hidden)$/i;

function readTarget(text: string, isExact: boolean): string {
  if (!isExact && /\shttps?:\/\//i.test(text)) throw new RowError('holds more than one URL');
  try {
    return parseTarget(text).url;
  } catch (error) {
    throw error instanceof Problem ? new RowError(error.message.replace(/^original_url |\.$/g, '')) : error;
  }
}

function within(limit: number, text: string): string {
  if (text.length > limit) throw new RowError(`is over the limit of ${limit} characters`);
  return text;
}

function readTags(text: string, separator: string): string[] | undefined {
  const tags = (readList(text) ?? text.split(separator).map((tag) => tag.trim())).filter((tag) => tag !== '');
  const distinct = [...new Set(tags)];
  if (distinct.length > LIMITS.tags) throw new RowError(`has over ${LIMITS.tags} tags, which is the limit`);
  if (tags.some((tag) => tag.length > LIMITS.tag)) throw new RowError(`has a tag of over ${LIMITS.tag} characters`);
  return distinct.length > 0 ? distinct : undefined;
}

/** A link that did not redirect must not start to, and one that did must not stop. */
function stateOf(cells: Cells, expiry: string | undefined, note: (message: string) => void): Partial<CreateRequest> {
  const status = cells.text('status');
  const hasExpired = /^expired$/i.test(status);
  if (![ACTIVE, BLOCKED, DISABLED, ARCHIVED].some((kind) => kind.test(status)) && !hasExpired && !isNothing(status)) {
    const named = /^\p{L}{1,15}$/u.test(status) ? `The status ${quoted(status)}` : 'A status';
    note(`${named} is unknown, and is taken as active.`);
  }
  if (ARCHIVED.test(status) || cells.read('archived', readFlag)) {
    note('Archived links are imported as active, since archiving only hides a link from lists.');
  }
  const hasPassword = !/^(false|no|0)$/i.test(cells.text('password')) && !isNothing(cells.text('password'));
  if (hasPassword) note('Links with a password are imported as disabled, since anyone could open them here.');
  const disabled =
    DISABLED.test(status) ||
    (hasExpired && !expiry) ||
    hasPassword ||
    cells.read('disabled', readFlag) ||
    cells.read('enabled', readFlag) === false;
  const blocked = BLOCKED.test(status) || cells.read('blocked', readFlag);
  return { disabled: disabled || undefined, blocked: blocked || undefined };
}

/** All that a row says of its links, apart from their codes. */
export function fieldsOf(cells: Cells, conventions: Conventions, notes: Notes): CreateRequest {
  const note = (message: string): void => notes.add(message, cells.row.line);
  const time = (meaning: 'created' | 'updated' | 'expires'): string | undefined =>
    cells.read(meaning, (text) => {
      const date = readDate(text, conventions, meaning === 'expires');
      if (date?.zoneless) note('Times with no zone are taken as UTC. See --timezone.');
      return date?.time;
    });
  const original_url = cells.read('url', (text) => readTarget(text, cells.layout.isExact));
  const expires_at = time('expires');
  return {
    original_url,
    title: cells.read('title', (text) => within(LIMITS.title, text)) || undefined,
    tags: cells.read('tags', (text) => readTags(text, conventions.tagSeparator)),
    forward_path: cells.read('forward', readFlag),
    created_at: time('created'),
    updated_at: time('updated'),
    expires_at,
    created_by: cells.read('owner', (text) => within(LIMITS.owner, text)) || undefined,
    imported_clicks: cells.read('clicks', readCount) || undefined,
    ...stateOf(cells, expires_at, note),
  };
}
