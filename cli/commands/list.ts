import { type Command, Option } from 'commander';
import { DEFAULT_PAGE, LIMITS } from '../../core/api/limits';
import type { Link } from '../../core/api/schemas';
import { STATUSES } from '../../core/links/row';
import { apiCommand, connect } from '../connection';
import { type DomainFlags, Domains, domainFilter, domainOption } from '../domains';
import { linkColumns, linkNamer, pagesOf } from '../links';
import { printList } from '../listing';
import { note } from '../output';
import { wholeNumber } from '../values';

interface ListFlags extends DomainFlags {
  tag?: string;
  owner?: string;
  status?: Link['status'];
  limit: number;
  all?: boolean;
}

async function list(search: string | undefined, flags: ListFlags): Promise<void> {
  const wanted = flags.all ? Number.POSITIVE_INFINITY : flags.limit;
  // Asking for one extra link shows whether there are more.
  const limit = flags.status ? LIMITS.page : Math.min(wanted + 1, LIMITS.page);
  const client = connect(flags);
  const domains = new Domains(client);
  const domain = await domainFilter(domains, flags);
  const pages = pagesOf(client, { domain, q: search, tag: flags.tag, created_by: flags.owner, limit });
  let found = 0;
  async function* shown(): AsyncGenerator<Link[]> {
    for await (const page of pages) {
      const links = page.filter(({ status }) => !flags.status || status === flags.status);
      yield links.slice(0, wanted - found);
      found += links.length;
      if (found >= wanted) return;
    }
  }
  await printList(shown(), linkColumns(await linkNamer(domains)), flags);
  if (found === 0 && !flags.json) note('No links found.');
  if (found > wanted && !flags.json) note(`These are the newest ${wanted}. Use --limit or --all for more.`);
}

export function listCommand(): Command {
  return apiCommand('list', 'List links, newest first', [
    'shortstack list example.com/sale',
    "shortstack list --tag spring --all --json | jq -r '.[].short_url'",
  ])
    .argument('[search]', 'part of the code, target or title, in any case')
    .addOption(domainOption('only links on this domain'))
    .option('--tag <tag>', 'only links with this tag')
    .option('--owner <name>', "for an admin: only this owner's links")
    .addOption(new Option('--status <status>', 'only links in this state').choices(STATUSES))
    .option('--limit <number>', 'the most to list', wholeNumber(1, 1_000_000_000), DEFAULT_PAGE)
    .addOption(new Option('--all', 'list every link that matches').conflicts('limit'))
    .action(list);
}
