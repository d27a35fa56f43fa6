import { createServer } from 'node:http';
import { listen } from '../../local/network/listener';
import { type Benchmark, interleaved } from '../benchmark';
import { expectEqual, linkAt } from '../links';
import { load } from '../load';
import type { Rig } from '../rig';
import type { Workshop } from '../workshop';
import { seeded, zipf } from '../zipf';

const LINKS = 10_000;
const CONNECTIONS = 32;
const WARM_UPS = 4;
const VISITS = 1500;
const QUIET = { links: LINKS, analytics: false } as const;

async function bareServer(workshop: Workshop): Promise<string> {
  const links = Array.from({ length: LINKS }, (_, index) => linkAt(index));
  const targets = new Map(links.map(({ code, url }) => [`/${code}`, url]));
  const { port, close } = await listen(
    createServer(({ url = '' }, response) => {
      response.writeHead(302, { location: targets.get(url), 'content-length': 0 }).end();
    }),
  );
  workshop.keep({ stop: close });
  return `http://127.0.0.1:${port}`;
}

/** Every side gets the same visits in the same order. */
function visitsTo(url: string, count: number): () => Promise<number> {
  const pick = zipf(LINKS, 1, seeded(62));
  return async () => (await load(url, CONNECTIONS, count, (connection) => connection.visit(pick()))).rate;
}

function missesAt({ cloud }: Rig): () => Promise<number> {
  const [visits, edge] = [visitsTo(cloud.url, VISITS), cloud.function('-edge')];
  return async () => {
    const before = edge.invocations;
    const rate = await visits();
    expectEqual('the number of visits that missed the CDN', edge.invocations - before, VISITS);
    return rate;
  };
}

/**
 * A fall-back gives the right answer too, but by another path than the one that is named. While the read service's
 * instances start, the edge function rightly passes over it, so the rounds that warm up are not checked.
 */
function throughReadService(rig: Rig): () => Promise<number> {
  const [misses, read] = [missesAt(rig), rig.cloud.function('-read')];
  let round = 0;
  return async () => {
    const before = read.invocations;
    const rate = await misses();
    if (++round > WARM_UPS)
      expectEqual('the number of visits that reached the read service', read.invocations - before, VISITS);
    return rate;
  };
}

export const missPath: Benchmark = {
  rows: [
    { what: 'Miss path with Valkey', baseline: 'Minimal handlers', unit: '/s', target: { atLeast: 0.7 } },
    { what: 'Miss path with Valkey', baseline: 'Bare `node:http`', unit: '/s' },
    { what: 'Miss path with `cache: false`', baseline: 'Bare `node:http`', unit: '/s' },
  ],

  async run(workshop) {
    const real = await workshop.rig({ cache: true, ...QUIET });
    const { minimal, cached, direct, bare } = await interleaved(
      { warmUps: WARM_UPS, rounds: 9 },
      {
        minimal: missesAt(await workshop.rig({ cache: true, ...QUIET, minimal: ['edge', 'read'] })),
        cached: throughReadService(real),
        direct: missesAt(await workshop.rig({ cache: false, ...QUIET })),
        bare: visitsTo(await bareServer(workshop), 10 * VISITS),
      },
    );
    return [
      { ours: cached, baseline: minimal },
      { ours: cached, baseline: bare },
      { ours: direct, baseline: bare },
    ];
  },
};
