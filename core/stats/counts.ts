export const DIMENSIONS = ['country', 'referrer', 'device', 'browser', 'rule'] as const;
export type Dimension = (typeof DIMENSIONS)[number];

export const UNKNOWN = '(unknown)';
export const DIRECT = '(direct)';
export const OTHER = '(other)';
export const NO_RULE = '(default)';

/** Visitors choose their referrer, so only this many are kept by name. The other dimensions have few values. */
export const TOP_REFERRERS = 50;

/** How many of its latest log files a row remembers, and so would not count again. */
export const FILE_WINDOW = 500;

/** Who clicked, as far as the stats care. */
export type Visitor = Readonly<Record<Dimension, string>> | 'bot';

/** Largest first. Pairs and not an object, in which a referrer named `__proto__` would be no key. */
export type Breakdown = readonly (readonly [key: string, clicks: number])[];

export interface ClickCounts extends Readonly<Record<Dimension, Breakdown>> {
  /** By people. The breakdowns add up to this. */
  readonly clicks: number;
  readonly bots: number;
}

/** One link's clicks on one UTC day. */
export interface DayRow extends ClickCounts {
  /** Not the code, so that an alias that is used again starts from nothing. */
  readonly link_id: string;
  readonly day: string;
  readonly version: number;
  /** The ids of the log files that are in the counts, oldest first. */
  readonly files: readonly string[];
}

function breakdownOf(sums: Map<string, number>, dimension: Dimension): Breakdown {
  let other = sums.get(OTHER) ?? 0;
  sums.delete(OTHER);
  const named = [...sums].sort(([a, x], [b, y]) => y - x || (a < b ? -1 : 1));
  if (dimension === 'referrer') for (const [, clicks] of named.splice(TOP_REFERRERS)) other += clicks;
  return other > 0 ? [...named, [OTHER, other]] : named;
}

function breakdowns(fill: (dimension: Dimension, add: (key: string, clicks: number) => void) => void) {
  const entries = DIMENSIONS.map((dimension) => {
    const sums = new Map<string, number>();
    fill(dimension, (key, clicks) => sums.set(key, (sums.get(key) ?? 0) + clicks));
    return [dimension, breakdownOf(sums, dimension)];
  });
  return Object.fromEntries(entries) as Record<Dimension, Breakdown>;
}

export function countsOf(visitors: readonly Visitor[]): ClickCounts {
  const people = visitors.filter((visitor) => visitor !== 'bot');
  return {
    clicks: people.length,
    bots: visitors.length - people.length,
    ...breakdowns((dimension, add) => {
      for (const person of people) add(person[dimension], 1);
    }),
  };
}

export function sumOf(parts: readonly ClickCounts[]): ClickCounts {
  return {
    clicks: parts.reduce((sum, { clicks }) => sum + clicks, 0),
    bots: parts.reduce((sum, { bots }) => sum + bots, 0),
    ...breakdowns((dimension, add) => {
      for (const part of parts) for (const [key, clicks] of part[dimension]) add(key, clicks);
    }),
  };
}

/** What one log file holds for one row. */
export interface Addition extends Pick<DayRow, 'link_id' | 'day'> {
  readonly file: string;
  readonly counts: ClickCounts;
}

/** The row's next version, or nothing if the file is in it already. */
export function withAddition(row: DayRow | undefined, { link_id, day, file, counts }: Addition): DayRow | undefined {
  if (!row) return { link_id, day, version: 1, files: [file], ...counts };
  if (row.files.includes(file)) return undefined;
  return { ...row, version: row.version + 1, files: [...row.files, file].slice(-FILE_WINDOW), ...sumOf([row, counts]) };
}
