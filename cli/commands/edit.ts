import { type Command, Option } from 'commander';
import pRetry from 'p-retry';
import type { ShortstackClient } from '../../client/client';
import { ApiError } from '../../client/errors';
import type { EditRequest, Link } from '../../core/api/schemas';
import { apiCommand, connect } from '../connection';
import { type DomainFlags, domainOption } from '../domains';
import { CliError } from '../exit';
import { LINK_ARGUMENT, LinkArguments, type LinkName } from '../link-argument';
import { showLink } from '../links';
import { type RoutingFlags, routingFields, withRoutingOptions } from '../routing/options';
import { EXPIRES_HELP, expiryOf, parseExpires } from '../time';
import { repeated } from '../values';

interface EditFlags extends DomainFlags, RoutingFlags {
  target?: string;
  title?: string;
  expires?: string;
  tag?: string[];
  addTag?: string[];
  removeTag?: string[];
  clearTags?: boolean;
}

const isStale = (error: Error): boolean => error instanceof ApiError && error.code === 'stale_version';

/** The API replaces all tags at once, so `If-Match` keeps a tag that someone else adds meanwhile. */
function retag(
  client: ShortstackClient,
  { code, domain }: LinkName,
  fields: EditRequest,
  flags: EditFlags,
): Promise<Link> {
  const attempt = async (): Promise<Link> => {
    const { link, etag } = await client.getUrlWithEtag(code, { domain });
    const tags = [...new Set([...link.tags, ...(flags.addTag ?? [])])].filter((tag) => !flags.removeTag?.includes(tag));
    return client.editUrl(code, { ...fields, tags }, { domain, ifMatch: etag });
  };
  return pRetry(attempt, { retries: 9, minTimeout: 0, shouldRetry: ({ error }) => isStale(error) });
}

async function edit(typed: string, flags: EditFlags): Promise<void> {
  const client = connect(flags);
  const tags = flags.clearTags ? null : flags.tag;
  const fields = {
    original_url: flags.target,
    ...(await routingFields(flags)),
    title: flags.title,
    expires_at: expiryOf(flags.expires),
    tags,
  };
  const retags = flags.addTag || flags.removeTag;
  if (!retags && Object.values(fields).every((value) => value === undefined)) {
    throw new CliError('Say what to change, such as --target URL. See "shortstack edit --help".');
  }
  const name = await new LinkArguments(client, flags).read(typed);
  const edited = retags
    ? retag(client, name, fields, flags)
    : client.editUrl(name.code, fields, { domain: name.domain });
  await showLink(await edited, flags);
}

export function editCommand(): Command {
  const relative = ['addTag', 'removeTag'];
  const command = apiCommand('edit', 'Change a link; visitors see it within 60 s', [
    'shortstack edit sale --target https://example.com/summer --expires never',
    'shortstack edit sale --rules rules.json --no-password',
  ])
    .argument('<link>', LINK_ARGUMENT)
    .addOption(domainOption())
    .option('--target <url>', 'where it leads')
    .option('--title <text>', 'its title; "" clears it')
    .option('--expires <when>', `"never", ${EXPIRES_HELP}`, parseExpires)
    .addOption(new Option('--tag <tag>', 'replace all tags; may be repeated').argParser(repeated).conflicts(relative))
    .option('--add-tag <tag>', 'add a tag; may be repeated', repeated)
    .option('--remove-tag <tag>', 'remove a tag; may be repeated', repeated)
    .addOption(new Option('--clear-tags', 'remove all tags').conflicts(['tag', ...relative]));
  return withRoutingOptions(command).action(edit);
}
