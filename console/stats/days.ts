import type { Stats } from '../../core/api/schemas';

export const DAY_MS = 86_400_000;

/** One bar alone would fill the chart. */
const FEWEST_DAYS = 7;

export interface Day {
  /** Midnight in UTC. */
  readonly time: number;
  readonly clicks: number;
}

const midnight = (time: number): number => time - (time % DAY_MS);
const keyOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** The first of the last `count` UTC days, of which today is one. */
export const firstDay = (count: number, now: number): string => keyOf(now - (count - 1) * DAY_MS);

/** Every day up to today, with the zeros that the API leaves out. Without `from`, it starts at the first click. */
export function everyDay(counted: Stats['by_day'], from: string | undefined, now: number): Day[] {
  const clicksOn = new Map(counted.map(({ key, clicks }) => [Date.parse(key), clicks]));
  // This device's clock may be behind.
  const last = Math.max(midnight(now), ...clicksOn.keys());
  const first = from ? Date.parse(from) : Math.min(last - (FEWEST_DAYS - 1) * DAY_MS, ...clicksOn.keys());
  return Array.from({ length: (last - first) / DAY_MS + 1 }, (_, index) => {
    const time = first + index * DAY_MS;
    return { time, clicks: clicksOn.get(time) ?? 0 };
  });
}
