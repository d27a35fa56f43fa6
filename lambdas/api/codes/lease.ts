import type { CounterStore } from '../../stores/counter';

export const LEASE_SIZE = 1000;

interface Lease {
  /** The first number past the lease. */
  readonly end: Promise<bigint>;
  left: number;
}

export interface Draw {
  readonly number: bigint;
  /** Gives up the rest of this number's lease. The next one starts `distance` leases further on. */
  jump(distance: number): void;
}

/** Hands out a counter's numbers from ranges that this instance alone holds. What it never uses is a harmless gap. */
export class Leases {
  private lease?: Lease;
  private distance = 1;

  constructor(private readonly counter: CounterStore) {}

  async draw(): Promise<Draw> {
    if (!this.lease?.left) {
      this.lease = { end: this.counter.advance(LEASE_SIZE * this.distance), left: LEASE_SIZE };
      this.distance = 1;
    }
    const lease = this.lease;
    const fromEnd = BigInt(lease.left--);
    const jump = (distance: number): void => {
      lease.left = 0;
      if (lease === this.lease) this.distance = distance;
    };
    try {
      return { number: (await lease.end) - fromEnd, jump };
    } catch (error) {
      lease.left = 0;
      throw error;
    }
  }
}
