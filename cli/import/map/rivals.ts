import { foldedCode } from '../../../core/codes/code';
import { quoted } from '../notes';
import type { Namespaces } from './namespaces';
import { SeenCodes } from './seen';

interface Coded {
  readonly domain: string;
  readonly code: string;
}

/** Finds the links of a file that were apart where they came from, and could become one here. */
export class Rivals {
  /** Describes the first code that two domains bring into one namespace. */
  clash?: string;
  /** Whether two codes differ only in case, and have different targets. */
  caseMatters = false;
  private readonly exact = new SeenCodes();
  /** The codes that have capitals, by their lower case. */
  private readonly folded = new SeenCodes();

  constructor(private readonly namespaces: Namespaces) {}

  add({ domain, code }: Coded, target: string, line: number): void {
    const key = this.namespaces.keyOf(domain, code);
    const earlier = this.exact.add(key, target, domain, line);
    if (earlier && !earlier.sameSource && !earlier.sameTarget) {
      this.clash ??= `The code ${quoted(code)} is on two domains with different targets, on lines ${earlier.line} and ${line}.`;
    }
    if (this.caseMatters) return;
    const lower = this.namespaces.keyOf(domain, foldedCode(code));
    const twin =
      lower === key
        ? this.folded.get(key, target, code)
        : (this.exact.get(lower, target, code) ?? this.folded.add(lower, target, code, line));
    this.caseMatters = twin !== undefined && !twin.sameSource && !twin.sameTarget;
  }
}

/** The links that `--domain` leaves out. An earlier import may have brought them in. */
export class LeftOut {
  private readonly seen = new SeenCodes();

  constructor(private readonly namespaces: Namespaces) {}

  add(place: Coded, target: string, line: number): void {
    this.seen.add(this.keyOf(place, target), '', '', line);
  }

  /** Whether one of them has this target, and would have this place's code and namespace. */
  has(place: Coded, target: string): boolean {
    return this.seen.get(this.keyOf(place, target), '', '') !== undefined;
  }

  private keyOf({ domain, code }: Coded, target: string): string {
    return `${this.namespaces.keyOf(domain, foldedCode(code))} ${target.replace(/^https?:\/\/|\/$/gi, '')}`;
  }
}
