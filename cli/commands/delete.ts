import type { Command } from 'commander';
import { apiCommand, connect } from '../connection';
import { type DomainFlags, domainOption } from '../domains';
import { forEach } from '../failure';
import { argumentFor, LINK_ARGUMENT, LinkArguments } from '../link-argument';
import { show } from '../output';

function deleteEach(links: string[], flags: DomainFlags): Promise<void> {
  const client = connect(flags);
  const names = new LinkArguments(client, flags);
  return forEach(links, flags, async (typed) => {
    const { code, domain } = await names.read(typed);
    await client.deleteUrl(code, { domain });
    await show(flags, { short_code: code, domain, deleted: true }, [`Deleted ${argumentFor({ code, domain })}.`]);
  });
}

export function deleteCommand(): Command {
  return apiCommand('delete', 'Delete links and their statistics for good', ['shortstack delete sale old-sale'])
    .argument('<link...>', LINK_ARGUMENT)
    .addOption(domainOption())
    .action(deleteEach);
}
