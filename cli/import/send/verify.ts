import http from 'node:http';
import https from 'node:https';
import type { Link } from '../../../core/api/schemas';
import { canonicalPath } from '../../../core/codes/code';
import { normalisedUrl } from '../../../core/codes/hash-code';
import { withForwardedPath } from '../../../core/links/forward-path';
import { type LinkStatus, statusOf } from '../../../core/links/row';
import { parseTarget } from '../../../core/links/target';
import { type ApiFlags, endpointsOf } from '../../connection';
import type { Domains } from '../../domains';
import { CliError } from '../../exit';
import { describe, Probe, type Seen } from '../../smoke/probe';
import type { Entry, Wanted } from '../map/entries';
import { identityOf } from './difference';
import type { Outcome } from './sender';

const CONNECTIONS = 16;

/** How long an edit may take to reach the caches, and how long they keep "unknown". */
const EDIT_MS = 60_000;
const UNKNOWN_MS = 6000;

interface Expected {
  readonly status: 200 | 302 | 404 | 410;
  /** The link's own comes first. Which rule takes a visit depends on where it comes from, so any of theirs is right. */
  readonly targets: readonly string[];
}

interface Visit {
  readonly entry: Wanted;
  readonly code: string;
  readonly expected: Expected;
  /** Until when a wrong answer may be a cache's old one. */
  readonly retryUntil: number;
}

export type Mismatch = { readonly entry: Entry; readonly reason: string };

/** Visits each code as a visitor would, and compares the answer with the file. HEAD uses no click of a limit. */
export class Verifier {
  verified = 0;
  private readonly probe: Probe;
  private readonly agent: http.Agent;
  private readonly unsettled: Visit[] = [];

  private constructor(
    /** Where the deployment answers now. The links' own domain may still lead to the old shortener. */
    private readonly origin: string,
    private readonly defaultHost: string | undefined,
    timeoutMs: number,
  ) {
    this.probe = new Probe(timeoutMs, new AbortController().signal);
    this.agent = new (origin.startsWith('https:') ? https : http).Agent({ keepAlive: true, maxSockets: CONNECTIONS });
  }

  static async open(flags: ApiFlags, domains: Domains): Promise<Verifier> {
    const [origin] = endpointsOf(flags);
    const verifier = new Verifier(origin, await domains.defaultHostAt(origin), flags.timeout * 1000);
    const { headers } = await verifier.probe.ask(origin, '/-', { agent: verifier.agent });
    if (!headers['content-type']?.includes('json')) return verifier;
    throw new CliError(
      `--verify visits ${origin}, which is a region's API and serves no links. ` +
        "Put the distribution's cloudfront.net address first in SHORTSTACK_URL or --endpoint.",
    );
  }

  check(outcomes: readonly Outcome[], isDryRun: boolean): Promise<Mismatch[]> {
    const visits = outcomes.flatMap((outcome) => {
      if (outcome.result === 'rejected') return [];
      const { entry, result, link } = outcome;
      const isEdit = result === 'updated' || (result === 'existing' && link.updated_at !== entry.request.updated_at);
      const changed = isDryRun && result !== 'existing' ? 0 : Math.min(Date.now(), Date.parse(link.updated_at ?? ''));
      // Waiting is of use only where the stored link is as the file has it.
      const agrees = (link.status === 'active') === (stateOf(entry, link) === 'active');
      const retryUntil = Math.max(isEdit ? changed + EDIT_MS : 0, isDryRun ? 0 : Date.now() + UNKNOWN_MS);
      // People have the code as the file spells it, even if it is stored in lower case.
      const code = entry.request.alias ?? link.short_code ?? '';
      return { entry, code, expected: expectedOf(entry, link), retryUntil: agrees ? retryUntil : 0 };
    });
    return this.visit(visits);
  }

  /** Asks again for what a cache may have answered, until it is right or its time is up. */
  async finish(): Promise<Mismatch[]> {
    let mismatches: Mismatch[] = [];
    while (this.unsettled.length > 0) {
      await this.probe.pause(1000);
      mismatches = mismatches.concat(await this.visit(this.unsettled.splice(0)));
    }
    return mismatches;
  }

  private async visit(visits: readonly Visit[]): Promise<Mismatch[]> {
    const mismatches: Mismatch[] = [];
    const queue = visits.values();
    const work = async (): Promise<void> => {
      for (const visit of queue) {
        const { entry, code, expected, retryUntil } = visit;
        const host = entry.request.domain ?? this.defaultHost;
        const isLast = Date.now() > retryUntil;
        const seen = await this.probe.ask(this.origin, canonicalPath(code), {
          method: 'HEAD',
          host,
          agent: this.agent,
        });
        const right = expected.status === 302 ? `302 to ${expected.targets.join(' or ')}` : expected.status;
        if (isRight(seen, expected)) this.verified++;
        else if (isLast)
          mismatches.push({ entry, reason: `A visit to ${host ?? ''}/${code} gave ${describe(seen)}, not ${right}.` });
        else this.unsettled.push(visit);
      }
    };
    await Promise.all(Array.from({ length: CONNECTIONS }, work));
    return mismatches.sort((a, b) => a.entry.row.line - b.entry.row.line);
  }
}

/** As the file has it, but for what no file can know: a password that was set here, and clicks that were used here. */
function stateOf({ request, hadPassword }: Wanted, link: Partial<Link>): LinkStatus {
  const given = Object.fromEntries(Object.entries(request).filter(([, value]) => value != null));
  const disabled = hadPassword && link.has_password ? link.disabled : given.disabled === true;
  const used_clicks = Math.max(request.used_clicks ?? 0, link.used_clicks ?? 0);
  return statusOf({ ...given, disabled, used_clicks }, Date.now());
}

function expectedOf(entry: Wanted, link: Partial<Link>): Expected {
  const { original_url, rules, max_clicks } = entry.request;
  const state = stateOf(entry, link);
  if (state !== 'active') return { status: state === 'scheduled' ? 404 : 410, targets: [] };
  if (max_clicks || entry.hadPassword) return { status: 200, targets: [] };
  const forwarded = (url: string): string => withForwardedPath(parseTarget(url, { appSchemes: true }).location, '');
  const urls = [original_url, ...(rules ?? []).map(({ url }) => url)];
  return { status: 302, targets: link.forward_path ? urls.map(forwarded) : urls };
}

function isRight({ status, headers: { location = '' } }: Seen, expected: Expected): boolean {
  // A fall-back, or a page of the deployment's own, is a 307.
  if (expected.status !== 302) return status === expected.status || (status === 307 && expected.status !== 200);
  return status === 302 && expected.targets.map(identityOf).includes(normalisedUrl({ original_url: location }));
}
