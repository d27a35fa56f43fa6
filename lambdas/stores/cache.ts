import type { Destination } from '../../core/links/destination';
import type { LinkKey } from '../../core/links/id';
import type { Valkey } from '../aws/valkey';

/** An empty text stands for no entry, in what is expected and in what is written. */
const SWAP_IF_UNCHANGED = `
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
if ARGV[2] == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], ARGV[2], 'EX', ARGV[3]) end
return 1`;

const SWAP_ATTEMPTS = 5;

const nameOf = (key: LinkKey): string => `link:${key}`;

/** Release 0.1 leaves a link's rules out of its entries, which have no format. Those of live links count as misses. */
const FORMAT = 2;

/** Release 0.1 reads the same entries during a deploy, and expects the version in front. */
const entryOf = (destination: Destination): string =>
  `${destination.version} ${JSON.stringify({ format: FORMAT, ...destination })}`;

/**
 * Destinations in Valkey. Every entry has a TTL, because ElastiCache Serverless evicts no other kind.
 *
 * Versions do not order the writes here. Between regions the last writer wins whatever its version, so after a write
 * by hand outside the writer region, a replica's row can go to a lower one.
 */
export class DestinationCache {
  constructor(
    private readonly valkey: Valkey,
    private readonly entrySeconds: number,
  ) {}

  async get(key: LinkKey): Promise<Destination | undefined> {
    const entry = await this.entry(key);
    if (entry === null) return undefined;
    const { format, ...destination } = JSON.parse(entry.slice(entry.indexOf(' ')));
    return format === FORMAT || !destination.location ? destination : undefined;
  }

  /** Never replaces an entry, so a slow reader cannot bring an old target back. */
  async fill(key: LinkKey, destination: Destination): Promise<void> {
    await this.valkey.run((cluster) => cluster.set(nameOf(key), entryOf(destination), 'EX', this.entrySeconds, 'NX'));
  }

  /**
   * Replaces the entry with what `read` gives, or removes it if that is nothing. It reads again if the entry changed
   * meanwhile, since the other writer may have seen a later row.
   */
  async replace(key: LinkKey, read: () => Promise<Destination | undefined>): Promise<void> {
    for (let attempt = 0; attempt < SWAP_ATTEMPTS; attempt++) {
      const held = await this.entry(key);
      const destination = await read();
      const values = [held ?? '', destination ? entryOf(destination) : '', this.entrySeconds];
      if (await this.valkey.run((cluster) => cluster.eval(SWAP_IF_UNCHANGED, 1, nameOf(key), ...values))) return;
    }
    throw new Error('Others kept writing a cache entry.');
  }

  private entry(key: LinkKey): Promise<string | null> {
    return this.valkey.run((cluster) => cluster.get(nameOf(key)));
  }
}
