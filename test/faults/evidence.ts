import { slotOf, writerRegion } from '../../core/regions/slots';
import { AP, US } from '../support/regions';
import { counterCreatesBesideOutages } from './checker';
import { byCode, isAcknowledged, overlap } from './history';
import { MAX_LAG_MS, USUAL_LAG_MS } from './schedule';

const within = (span, at) => span.start <= at && at <= span.end;
const count = (records, holds) => records.filter(holds).length;
const isDone = (call, kind) => call.kind === kind && call.answer === 'done';
const isMade = (call) => isDone(call, 'create');

/** How often each fault left a trace. A history without violations proves nothing about a fault that left none. */
export function tracesOfFaults(history, seen, map) {
  const { creates, visits, puts, outages, acknowledged } = history;
  const links = byCode(acknowledged);
  const arrivals = [...history.arrivals.values()].map((byRegion) => {
    const times = Object.values(byRegion);
    return { first: Math.min(...times), last: Math.max(...times) };
  });
  const counterPutsOn = (kind) =>
    count(puts, ({ code, strategy, at }) => {
      const [link] = links.get(code) ?? [];
      return strategy === 'counter' && link?.kind === kind && link.end < at;
    });
  const ownerIsDead = (visit) =>
    outages.some((outage) => outage.region === writerRegion(visit.code, map) && within(outage, visit.start));
  const moving = creates.filter(({ code }) => code && slotOf(code) === 2);
  const isPaused = ({ problem }) => problem === 'slot_paused';
  /** Answers from an instance with the old map, after one in its region had answered by the new map. */
  const stragglers = (deploy, isOld, isNew) => {
    const during = moving.filter((create) => overlap(create, deploy));
    return count(
      during,
      (old) =>
        isOld(old) && during.some((other) => other.region === old.region && isNew(other) && other.end < old.start),
    );
  };
  return {
    lostAnswers: seen.lostAnswers,
    lostPutAnswers: seen.lostPutAnswers,
    latePuts: seen.latePuts,
    lostHttpAnswers: seen.lostHttpAnswers,
    lateRequests: seen.lateRequests,
    replaysAnswered: count(history.changes, ({ laterAnswers }) => laterAnswers),
    aliasesReused: count([...byCode(history.changes).values()], (calls) => count(calls, isMade) > 1),
    ...Object.fromEntries(
      ['edit', 'delete'].map((kind) => [`${kind}sDone`, count(history.changes, (call) => isDone(call, kind))]),
    ),
    blocksDone: count(history.changes, (call) => isDone(call, 'edit') && call.fields.blocked),
    createsKilledMidway: count(creates, (create) => create.status === 500 && overlap(create, seen.killing)),
    linksWithFullLag: count(
      arrivals,
      ({ first, last }) => within(seen.lagging, first) && last - first > MAX_LAG_MS - 50,
    ),
    linksHeldByPartition: count(
      arrivals,
      ({ first, last }) =>
        within(seen.partition, first) && last - first > 2 * USUAL_LAG_MS && last > seen.partition.end,
    ),
    redirectsWithDeadOwner: count(visits, (visit) => visit.status === 302 && ownerIsDead(visit)),
    unreplicatedWithDeadOwner: count(visits, (visit) => visit.status === 503 && links.has(visit.code)),
    counterCreatesBesideOutage: counterCreatesBesideOutages(history).length,
    counterCodesRepeated: counterPutsOn('counter'),
    counterCodesTakenByAlias: counterPutsOn('upcoming'),
    contestsLost: count(creates, ({ kind, status }) => kind === 'contested' && status === 409),
    aliasesWonInBothNamespaces: count([...links.keys()], (key) => links.has(`brand:${key}`)),
    hashesShared: count(creates, ({ kind, status }) => kind === 'hash' && status === 200),
    movedSlotWritesAtHome: count(puts, ({ code, region }) => slotOf(code) === 2 && region === US),
    movedSlotWritesAtNewOwner: count(puts, ({ code, region }) => slotOf(code) === 2 && region === AP),
    oldMapBesideNew:
      stragglers(seen.pausing, isAcknowledged, isPaused) + stragglers(seen.activating, isPaused, isAcknowledged),
  };
}
