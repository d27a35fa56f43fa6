import type { Command } from 'commander';
import { type ApiFlags, apiCommand, connect } from '../connection';
import { type Domain, Domains, NO_DOMAINS } from '../domains';
import { CliError, EXIT } from '../exit';
import { type Columns, printList } from '../listing';

const COLUMNS: Columns<Domain> = {
  heading: ['DOMAIN', 'DEFAULT'],
  row: (each) => [each.domain, each.default ? 'yes' : 'no'],
};

export function domainsCommand(): Command {
  return apiCommand('domains', 'List the domains on which this key may create links', ['shortstack domains']).action(
    async (flags: ApiFlags) => {
      const domains = await new Domains(connect(flags)).list();
      if (domains.length === 0) throw new CliError(NO_DOMAINS, EXIT.failed);
      await printList([domains], COLUMNS, flags);
    },
  );
}
