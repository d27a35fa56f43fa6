import { hash } from 'node:crypto';

/** Two words of the code's digest, one each of its target's and its domain's, and its line, which is never 0. */
const WORDS = 5;
const LINE = 4;

const digest = (text: string): Buffer => hash('sha256', text, 'buffer');

export interface Earlier {
  readonly line: number;
  readonly sameTarget: boolean;
  readonly sameDomain: boolean;
}

/** The codes of a file, in 20 bytes each. A `Map` of their strings would take over ten times as much. */
export class SeenCodes {
  private slots = new Uint32Array(1024 * WORDS);
  private size = 0;

  /** Remembers a code, or describes its first row if it has been seen before. */
  add(code: string, target: string, domain: string, line: number): Earlier | undefined {
    const key = digest(code);
    const entry = [key, key.subarray(4), digest(target), digest(domain)]
      .map((bytes) => bytes.readUInt32LE())
      .concat(line);
    const at = this.find(entry);
    const [, , firstTarget, firstDomain, first] = this.slots.subarray(at, at + WORDS);
    if (first) return { line: first, sameTarget: firstTarget === entry[2], sameDomain: firstDomain === entry[3] };

    this.slots.set(entry, at);
    if (++this.size * WORDS > this.slots.length * 0.75) this.grow();
    return undefined;
  }

  /** The slot that holds the code, or the free one where it belongs. */
  private find(entry: ArrayLike<number>): number {
    const { slots } = this;
    let at = ((entry[0] as number) * WORDS) % slots.length;
    while (slots[at + LINE] && (slots[at] !== entry[0] || slots[at + 1] !== entry[1])) at = (at + WORDS) % slots.length;
    return at;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Uint32Array(old.length * 2);
    for (let at = 0; at < old.length; at += WORDS) {
      const entry = old.subarray(at, at + WORDS);
      if (entry[LINE]) this.slots.set(entry, this.find(entry));
    }
  }
}
