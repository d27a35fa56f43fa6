/** What the stack is made of. A test compares these with the templates. */
export const STACK = {
  megabytes: { edge: 256, read: 512, api: 1024, changes: 512, clicks: 1769 },
  indexes: 2,
  backupsKept: 35,
  secrets: 2,
  /** Lambda polls an idle queue without pause: the purge and clicks queues, and each region's retry queue. */
  polledQueues: { once: 1, clicks: 1, eachRegion: 1 },
  customMetrics: { once: 1, clicks: 1, eachRegion: 1, eachCache: 3 },
  alarmMetrics: { once: 10, clicks: 5, eachRegion: 25, eachCache: 5 },
} as const;

interface Assumption {
  readonly value: number;
  readonly what: string;
}

const assume = (value: number, what: string): Assumption => ({ value, what });

/** What only a deployment on AWS could measure. */
export const ASSUMPTIONS = {
  linkBytes: assume(500, 'Bytes in a link'),
  indexBytes: assume(70, 'Bytes in an index entry'),
  entryBytes: assume(300, 'Bytes that a link takes in Valkey'),
  redirectBytes: assume(700, 'Bytes in a redirect, with its headers'),
  lookUpBytes: assume(2500, 'Bytes in a signed look-up and its answer'),
  farMs: assume(100, 'Milliseconds from an edge cache to a lone region and back; over √n with n regions'),
  oceanMs: assume(350, 'Milliseconds from an edge cache to the next region and back, while its nearest hangs'),
  hungWriteMs: assume(7500, "Milliseconds until the write service gives up on a hung region's table"),
  edgeMs: assume(3, "Milliseconds of the edge function's own work"),
  invokeMs: assume(10, 'Milliseconds that Lambda adds to an invocation'),
  valkeyMs: assume(2, 'Milliseconds for a Valkey command'),
  tableMs: assume(5, 'Milliseconds for a table call'),
  apiMs: assume(20, 'Milliseconds for a call to the write service or to `changes`'),
  systemLogBytes: assume(360, "Bytes in Lambda's START, END and REPORT lines"),
  logLineBytes: assume(300, 'Bytes in an audit, access or metric line'),
  pollsPerMinute: assume(15, 'Polls a minute of an idle queue'),
  busiest: assume(2, 'Load on the busiest region or edge cache, as a multiple of an even share'),
  fileSeconds: assume(300, 'Seconds that a CloudFront log file covers, at most'),
  fileLines: assume(200_000, 'Lines in a log file, at most'),
  zippedLineBytes: assume(40, 'Bytes in a log line, gzipped'),
  statsBytes: assume(700, 'Bytes in a stats row of a seldom-visited link, which most are'),
  statsWriteUnits: assume(1.5, 'Write units to update a stats row, on average'),
  clickLineMs: assume(0.02, 'Milliseconds that `clicks` spends on a line'),
  clickRowMs: assume(3, 'Milliseconds that `clicks` spends on a row'),
} as const;

export const ASSUMED = Object.fromEntries(
  Object.entries(ASSUMPTIONS).map(([name, { value }]) => [name, value]),
) as Readonly<Record<keyof typeof ASSUMPTIONS, number>>;
