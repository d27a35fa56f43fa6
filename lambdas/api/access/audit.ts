import type { Caller } from '../../../core/access/caller';
import { logger } from '../log';

type Action = `link.${'create' | 'edit' | 'delete'}` | `key.${'issue' | 'revoke'}`;

/** One line for each change: who, what, and by the line's own timestamp, when. */
export function audit(action: Action, { keyId, owner }: Caller, subject: object): void {
  logger.info('audit', { audit: { action, by: { key_id: keyId, owner }, ...subject } });
}
