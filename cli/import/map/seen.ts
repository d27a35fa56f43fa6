import { hash } from 'node:crypto';

/** Two words of the code's digest, one each of its target's and its source's, and its line, which is never 0. */
const WORDS = 5;
const LINE = 4;

const digest = (text: string): Buffer => hash('sha256', text, 'buffer');

/** The codes of a file, in 20 bytes each. A `Map` of their strings would take over ten times as much. */
export class SeenCodes {
  private slots = new Uint32Array(1024 * WORDS);
  private size = 0;

  has(code: string): boolean {
    const key = digest(code);
    return this.slotOf([key.readUInt32LE(), key.readUInt32LE(4)])[LINE] !== 0;
  }

  /** Remembers a code, or describes its first row. The source is whatever else tells rows apart, such as a domain. */
  add(code: string, line: number, target = '', source = '') {
    const key = digest(code);
    const entry = [key, key.subarray(4), digest(target), digest(source)].map((bytes) => bytes.readUInt32LE());
    const slot = this.slotOf(entry);
    if (slot[LINE]) return { line: slot[LINE], sameTarget: slot[2] === entry[2], sameSource: slot[3] === entry[3] };
    slot.set([...entry, line]);
    if (++this.size * WORDS > this.slots.length * 0.75) this.grow();
    return undefined;
  }

  /** The slot that holds the code, or the free one where it belongs. */
  private slotOf([first = 0, second]: Iterable<number>): Uint32Array {
    const { slots } = this;
    let at = (first * WORDS) % slots.length;
    while (slots[at + LINE] && (slots[at] !== first || slots[at + 1] !== second)) at = (at + WORDS) % slots.length;
    return slots.subarray(at, at + WORDS);
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Uint32Array(old.length * 2);
    for (let at = 0; at < old.length; at += WORDS) {
      const entry = old.subarray(at, at + WORDS);
      if (entry[LINE]) this.slotOf(entry).set(entry);
    }
  }
}
