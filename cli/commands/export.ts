import { type Command, Option } from 'commander';
import { apiCommand } from '../connection';
import { domainOption } from '../domains';
import type { ExportFlags } from '../export/run';

export function exportCommand(): Command {
  return apiCommand('export', 'Write all links as CSV or JSON Lines, which import reads back', [
    'shortstack export > links.csv',
    'shortstack export --tag spring --output links.jsonl',
  ])
    .option('-o, --output <file>', 'write here, and only if the export is complete (default: stdout)')
    .addOption(
      new Option('--format <format>', 'jsonl with --json or a file so named, else csv').choices(['csv', 'jsonl']),
    )
    .option('--bom', 'start CSV with a byte-order mark, which Excel needs to read accents')
    .addOption(domainOption('only links on this domain'))
    .option('--tag <tag>', 'only links with this tag')
    .option('--owner <name>', "for an admin: only this owner's links")
    .action(async (flags: ExportFlags) => (await import('../export/run')).exportLinks(flags));
}
