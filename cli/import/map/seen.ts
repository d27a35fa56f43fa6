import { hash } from 'node:crypto';

/** Two words of the code's digest, one each of its target's and its source's, and its line, which is never 0. */
const WORDS = 5;
const LINE = 4;

const digest = (text: string): Buffer => hash('sha256', text, 'buffer');

function entryOf(code: string, target: string, source: string, line: number): number[] {
  const key = digest(code);
  return [key, key.subarray(4), digest(target), digest(source)].map((bytes) => bytes.readUInt32LE()).concat(line);
}

export interface Earlier {
  readonly line: number;
  readonly sameTarget: boolean;
  /** The source is whatever else tells two rows apart, such as their domain. */
  readonly sameSource: boolean;
}

/** The codes of a file, in 20 bytes each. A `Map` of their strings would take over ten times as much. */
export class SeenCodes {
  private slots = new Uint32Array(1024 * WORDS);
  private size = 0;

  /** Describes the first row of a code that has been seen. */
  get(code: string, target: string, source: string): Earlier | undefined {
    return this.size > 0 ? this.earlier(entryOf(code, target, source, 0)) : undefined;
  }

  /** Remembers a code, or describes its first row if it has been seen before. */
  add(code: string, target: string, source: string, line: number): Earlier | undefined {
    const entry = entryOf(code, target, source, line);
    const earlier = this.earlier(entry);
    if (earlier) return earlier;

    this.slots.set(entry, this.find(entry));
    if (++this.size * WORDS > this.slots.length * 0.75) this.grow();
    return undefined;
  }

  private earlier(entry: readonly number[]): Earlier | undefined {
    const at = this.find(entry);
    const [, , target, source, line] = this.slots.subarray(at, at + WORDS);
    return line ? { line, sameTarget: target === entry[2], sameSource: source === entry[3] } : undefined;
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
