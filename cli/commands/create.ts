import { type Command, Option } from 'commander';
import { MAX_GENERATED_LENGTH, STRATEGIES, type Strategy } from '../../core/links/row';
import { type ApiFlags, apiCommand, connect } from '../connection';
import { show } from '../output';
import { EXPIRES_HELP, expiryOf, parseExpires } from '../time';
import { headerText, repeated, wholeNumber } from '../values';

interface CreateFlags extends ApiFlags {
  alias?: string;
  expires?: string;
  title?: string;
  tag?: string[];
  strategy?: Strategy;
  length?: number;
  idempotencyKey?: string;
}

async function create(original_url: string, flags: CreateFlags): Promise<void> {
  const { alias, expires, title, tag: tags, strategy, length, idempotencyKey } = flags;
  const request = { original_url, alias, expires_at: expiryOf(expires), title, tags, strategy, length };
  const link = await connect(flags).createUrl(request, { idempotencyKey });
  await show(flags, link, [link.short_url]);
}

export function createCommand(): Command {
  return apiCommand('create', 'Shorten a URL, and print the short one', [
    'shortstack create https://example.com/a/long/path',
    'shortstack create https://example.com/sale --alias sale --expires 7d --tag spring',
  ])
    .argument('<url>', 'the target')
    .option('--alias <code>', 'the code to use, in place of a generated one')
    .option('--expires <when>', EXPIRES_HELP, parseExpires)
    .option('--title <text>', 'a title to find it by')
    .option('--tag <tag>', 'a tag; may be repeated', repeated)
    .addOption(new Option('--strategy <name>', 'how to make the code').choices(STRATEGIES))
    .option('--length <number>', "a hash or random code's length", wholeNumber(1, MAX_GENERATED_LENGTH))
    .option('--idempotency-key <text>', 'makes the same command give the same link for 24 hours', headerText)
    .action(create);
}
