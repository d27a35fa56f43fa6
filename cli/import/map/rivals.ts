import { foldedCode } from '../../../core/codes/code';
import { quoted } from '../notes';
import type { Namespaces } from './namespaces';
import { SeenCodes } from './seen';

/** Finds the links of a file that were apart where they came from, and could become one here. */
export class Rivals {
  /** Describes the first code that two domains bring into one namespace. */
  clash?: string;
  /** Whether two codes differ only in case, and have different targets. */
  caseMatters = false;
  private readonly exact = new SeenCodes();
  private readonly folded = new SeenCodes();
  private readonly leftOut = new SeenCodes();

  constructor(private readonly namespaces: Namespaces) {}

  add(domain: string, code: string, target: string, line: number): void {
    const earlier = this.exact.add(this.namespaces.keyOf(domain, code), line, target, domain);
    if (earlier && !earlier.sameSource && !earlier.sameTarget) {
      this.clash ??= `The code ${quoted(code)} is on two domains with different targets, on lines ${earlier.line} and ${line}.`;
    }
    const twin = this.folded.add(this.namespaces.keyOf(domain, foldedCode(code)), line, target, code);
    this.caseMatters ||= twin !== undefined && !twin.sameSource && !twin.sameTarget;
  }

  /** Takes a link that `--domain` leaves out. An earlier import may have brought it in. */
  leaveOut(domain: string, code: string, target: string, line: number): void {
    this.leftOut.add(this.identityOf(domain, code, target), line);
  }

  /** Whether one of those has this target, and would have this code and this domain's namespace. */
  isLeftOut(domain: string, code: string, target: string): boolean {
    return this.leftOut.has(this.identityOf(domain, code, target));
  }

  private identityOf(domain: string, code: string, target: string): string {
    return `${this.namespaces.keyOf(domain, foldedCode(code))} ${target.replace(/^https?:\/\/|\/$/gi, '')}`;
  }
}
