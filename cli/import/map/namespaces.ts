import { type Domains, parameterFor } from '../../domains';
import { CliError } from '../../exit';
import { IMPORT_LIMITS } from '../limits';
import type { Notes } from '../notes';
import { NO_DOMAIN } from './addresses';

/** Where the links of one of the file's domains go. */
export interface Home {
  /** Absent for the default namespace. */
  readonly domain?: string;
  /** Neither the deployment nor the user has said that these links belong there. */
  readonly isAssumed: boolean;
}

/** Gives each of a file's domains a namespace: the one that has that name, or else that of `--into`. */
export class Namespaces {
  private readonly homes = new Map<string, Home>();

  private constructor(
    private readonly domains: Domains | undefined,
    private readonly other: Home,
    /** False for a release without namespaces, which refuses the fields that came with them. */
    readonly areKnown: boolean,
  ) {}

  /** With no deployment to ask, `into` is taken as it is. */
  static async open(domains: Domains | undefined, into: string | undefined): Promise<Namespaces> {
    const other = { domain: domains ? await domains.chosen(into, '--into') : into, isAssumed: into === undefined };
    const areKnown = !domains || (await domains.list()).length > 0;
    return new Namespaces(areKnown ? domains : undefined, other, areKnown);
  }

  /** Must come before `homeOf` for each name. */
  async learn(name: string, notes: Notes): Promise<void> {
    if (!this.domains || name === NO_DOMAIN || this.homes.has(name)) return;
    const all = await this.domains.list();
    if (this.homes.size === IMPORT_LIMITS.domains) {
      if (all.length === 1) return;
      throw new CliError(
        `The file has over ${IMPORT_LIMITS.domains} short domains, which is the limit. ` +
          'Choose some with --domain, or leave out a column that holds other domains with --column domain=.',
      );
    }
    const found = await this.domains.find(name);
    this.homes.set(name, found ? { domain: parameterFor(found), isAssumed: false } : this.other);
    if (found && !this.other.isAssumed && parameterFor(found) !== this.other.domain) {
      notes.add(`The links of ${name} stay on that domain, since it is this deployment's. --into moves only others.`);
    } else if (!found && this.other.isAssumed && all.length > 1) {
      notes.add(`Links on domains that this deployment lacks go to ${all[0]?.domain}. See --into.`);
    }
  }

  homeOf(name: string): Home {
    return this.homes.get(name) ?? this.other;
  }

  /** Equal for the codes that would be one link here. */
  keyOf(name: string, code: string): string {
    return `${this.homeOf(name).domain ?? ''}/${code}`;
  }
}
