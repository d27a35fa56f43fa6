import type { EditRequest, Link } from '../../core/api/schemas';
import { fromLocalInput, toLocalInput } from '../format';

/** A link as its form holds it. */
export interface Draft {
  readonly url: string;
  readonly title: string;
  readonly tags: readonly string[];
  /** What is typed in the tags field, and not yet a tag. */
  readonly nextTag: string;
  readonly expiry: string;
  readonly forwardsPath: boolean;
}

export const EMPTY_DRAFT: Draft = { url: '', title: '', tags: [], nextTag: '', expiry: '', forwardsPath: false };

export function draftOf({ original_url, title, tags, expires_at, forward_path }: Link): Draft {
  return {
    url: original_url,
    title: title ?? '',
    tags,
    nextTag: '',
    expiry: toLocalInput(expires_at),
    forwardsPath: forward_path,
  };
}

export function tagsOf({ tags, nextTag }: Draft): string[] {
  const typed = nextTag.split(',').map((tag) => tag.trim());
  return [...new Set([...tags, ...typed.filter(Boolean)])];
}

/** Only what the user changed, so that an expiry keeps its seconds and someone else's edit of another field stays. */
export function changesBetween(before: Draft, after: Draft): Omit<EditRequest, 'disabled' | 'blocked'> {
  const tags = tagsOf(after);
  return {
    ...(after.url !== before.url && { original_url: after.url }),
    ...(after.title !== before.title && { title: after.title.trim() || null }),
    ...(JSON.stringify(tags) !== JSON.stringify(before.tags) && { tags }),
    ...(after.expiry !== before.expiry && { expires_at: fromLocalInput(after.expiry) }),
    ...(after.forwardsPath !== before.forwardsPath && { forward_path: after.forwardsPath }),
  };
}
