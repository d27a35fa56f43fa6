import type { EditRequest } from '../core/api/schemas';
import { type ApiFlags, connect } from './connection';
import { forEach } from './failure';
import { codeOf } from './links';
import { show } from './output';

/** Makes one change to each link, and says what state that left it in: an enabled link may still be expired. */
export function changeEach(links: string[], change: EditRequest, flags: ApiFlags): Promise<void> {
  const client = connect(flags);
  return forEach(links, flags, async (typed) => {
    const link = await client.editUrl(await codeOf(typed, client, flags), change);
    await show(flags, link, [`${link.short_url} is ${link.status}.`]);
  });
}
