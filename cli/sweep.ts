import { ApiError } from '../client/errors';
import { LIMITS } from '../core/api/limits';
import type { Link } from '../core/api/schemas';
import { hostOf, isWithin } from '../core/links/hosts';
import { connect } from './connection';
import { counted } from './counted';
import { type DomainFlags, Domains, domainFilter } from './domains';
import { CliError, EXIT } from './exit';
import { report } from './failure';
import { linkColumns, linkNamer, pagesOf } from './links';
import { printList } from './listing';
import { finishWithoutReader, note } from './output';

export interface SweepFlags extends DomainFlags {
  host?: string;
  key?: string;
  owner?: string;
  since?: string;
  dryRun?: boolean;
}

const WIDTH = 8;

/** Every web host to which a link can send a visitor. What follows an app's scheme is no host. */
function hostsOf({ original_url, fallback_url, rules = [] }: Link): string[] {
  const urls = [original_url, fallback_url ?? '', ...rules.map(({ url }) => url)];
  return urls.filter((url) => /^https?:/i.test(url)).map(hostOf);
}

/** The API's search would miss a host that was typed in another spelling, so each target is parsed here. */
function isChosen(link: Link, { host, key }: SweepFlags): boolean {
  return (!key || link.key_id === key) && (!host || hostsOf(link).some((each) => isWithin(each, host)));
}

/** Blocks or unblocks every link that the flags choose, and lists those that it changed. */
export async function sweep(blocked: boolean, flags: SweepFlags): Promise<void> {
  const client = connect(flags);
  // Any other key sees only its owner's links, and would wrongly report that there is nothing to do.
  if (!(await client.getIdentity()).scopes.includes('admin'))
    throw new CliError('This needs an admin key.', EXIT.denied);
  const domains = new Domains(client);
  const domain = await domainFilter(domains, flags);
  const nameOf = await linkNamer(domains);
  finishWithoutReader();
  let [seen, failed] = [0, 0];

  const change = (link: Link): Promise<Link[]> =>
    client.editUrl(link.short_code, { blocked }, { domain: link.domain }).then(
      (changed) => [changed],
      (error: unknown) => {
        if (!(error instanceof ApiError) || error.status === 401) throw error;
        // A link that was deleted meanwhile needs nothing.
        if (error.code === 'not_found') return [];
        failed++;
        report(error, flags, nameOf(link));
        return [];
      },
    );

  async function* changed(): AsyncGenerator<Link[]> {
    for await (const page of pagesOf(client, { domain, created_by: flags.owner, limit: LIMITS.page })) {
      const recent = page.filter(({ created_at }) => created_at >= (flags.since ?? ''));
      const chosen = recent.filter((link) => (link.status === 'blocked') !== blocked && isChosen(link, flags));
      seen += recent.length;
      for (let start = 0; start < chosen.length; start += WIDTH) {
        const some = chosen.slice(start, start + WIDTH);
        yield flags.dryRun ? some : (await Promise.all(some.map(change))).flat();
      }
      if (recent.length < page.length) return;
    }
  }

  const count = await printList(changed(), linkColumns(nameOf), flags);
  if (failed > 0 && count > 0) process.exitCode = EXIT.partial;
  if (flags.json) return;
  const [done, todo] = blocked ? ['Blocked', 'block'] : ['Unblocked', 'unblock'];
  const rest = failed > 0 ? ` ${counted(failed, 'link')} failed: run this again.` : '';
  note(`${flags.dryRun ? `Would ${todo}` : done} ${count} of ${counted(seen, 'link')}.${rest}`);
}
