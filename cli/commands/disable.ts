import type { Command } from 'commander';
import { changeEach } from '../change';
import { apiCommand } from '../connection';
import { type DomainFlags, domainOption } from '../domains';
import { LINK_ARGUMENT } from '../link-argument';

export function disableCommand(): Command {
  return apiCommand('disable', 'Stop links until they are enabled again', ['shortstack disable sale'])
    .argument('<link...>', LINK_ARGUMENT)
    .addOption(domainOption())
    .action((links: string[], flags: DomainFlags) => changeEach(links, { disabled: true }, flags));
}

export function enableCommand(): Command {
  return apiCommand('enable', 'Let disabled links redirect again', ['shortstack enable sale'])
    .argument('<link...>', LINK_ARGUMENT)
    .addOption(domainOption())
    .action((links: string[], flags: DomainFlags) => changeEach(links, { disabled: false }, flags));
}
