import type { Command } from 'commander';
import { isKeyId, keyIdOf } from '../../core/access/key';
import { changeEach } from '../change';
import { apiCommand } from '../connection';
import { domainOption } from '../domains';
import { CliError } from '../exit';
import { LINK_ARGUMENT } from '../link-argument';
import { type SweepFlags, sweep } from '../sweep';
import { parseSince } from '../time';
import { hostName } from '../values';

async function run(links: string[], blocked: boolean, flags: SweepFlags): Promise<void> {
  const { host, key, owner, since, dryRun } = flags;
  // Checked here, because Commander would quote the value, which may be most of a key.
  if (key !== undefined && key !== 'admin' && !isKeyId(key)) {
    throw new CliError('--key takes the id of a key, as "shortstack keys list" and "shortstack get" show it.');
  }
  if (links.length === 0) {
    if (host || key || owner) return sweep(blocked, flags);
    throw new CliError('Name a link, or choose links with --host, --key or --owner.');
  }
  if ([host, key, owner, since, dryRun].every((value) => value === undefined)) {
    return changeEach(links, { blocked }, flags);
  }
  throw new CliError('--host, --key, --owner, --since and --dry-run do not go with named links.');
}

function withChoice(command: Command, blocked: boolean): Command {
  return command
    .argument('[link...]', LINK_ARGUMENT)
    .addOption(domainOption('the domain that a code is on; with --host, --key or --owner, the only one to look at'))
    .option('--host <host>', 'every link with a target, rule or fall-back on this host or its subdomains', hostName)
    .option('--key <id>', 'every link that this key made', (typed) => keyIdOf(typed) ?? typed)
    .option('--owner <name>', 'every link of this owner')
    .option('--since <when>', 'look only at links made since then, such as 7d or a date', parseSince)
    .option('--dry-run', 'list the links and change none')
    .action((links: string[], flags: SweepFlags) => run(links, blocked, flags));
}

export function blockCommand(): Command {
  const examples = ['shortstack block x7Kp2Q', 'shortstack block --host phishing.example --dry-run'];
  return withChoice(apiCommand('block', 'Take links down so that their owner cannot undo it (admin)', examples), true);
}

export function unblockCommand(): Command {
  const examples = ['shortstack unblock x7Kp2Q', 'shortstack unblock --host example.com'];
  return withChoice(apiCommand('unblock', 'Undo a block (admin)', examples), false);
}
