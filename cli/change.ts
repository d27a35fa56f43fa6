import type { EditRequest } from '../core/api/schemas';
import { connect } from './connection';
import type { DomainFlags } from './domains';
import { forEach } from './failure';
import { LinkArguments } from './link-argument';
import { show } from './output';

/** Makes one change to each link, and says what state that left it in: an enabled link may still be expired. */
export function changeEach(links: string[], change: EditRequest, flags: DomainFlags): Promise<void> {
  const client = connect(flags);
  const names = new LinkArguments(client, flags);
  return forEach(links, flags, async (typed) => {
    const { code, domain } = await names.read(typed);
    const link = await client.editUrl(code, change, { domain });
    await show(flags, link, [`${link.short_url} is ${link.status}.`]);
  });
}
