import type { Pages } from '../links/namespaces';
import type { Strategy } from '../links/row';
import type { RegionMap } from '../regions/slots';

type Kinds<T> = { readonly [K in keyof T]-?: T[K] extends string ? 'text' : 'json' };
type Lookup = (name: string) => string | undefined;

export class MissingSetting extends Error {
  override readonly name = 'MissingSetting';
}

/** One definition of a function's settings, for the construct that writes them and the handler that reads them. */
export class Settings<T extends object> {
  private readonly fields: { key: keyof T; name: string; json: boolean }[];

  constructor(spell: (words: string[]) => string, kinds: Kinds<T>) {
    this.fields = Object.entries(kinds).map(([key, kind]) => ({
      key: key as keyof T,
      name: spell(['shortstack', ...key.split(/(?=[A-Z])/)]),
      json: kind === 'json',
    }));
  }

  write(values: T): Record<string, string> {
    return Object.fromEntries(
      this.fields.map(({ key, name, json }) => [name, json ? JSON.stringify(values[key]) : String(values[key])]),
    );
  }

  read(lookup: Lookup = (name) => process.env[name]): T {
    const entries = this.fields.map(({ key, name, json }) => {
      const text = lookup(name);
      if (text === undefined) throw new MissingSetting(`The setting ${name} is missing.`);
      return [key, json ? JSON.parse(text) : text];
    });
    return Object.fromEntries(entries) as T;
  }
}

const asVariable = (words: string[]): string => words.join('_').toUpperCase();

/** Lambda@Edge has no environment variables, so its settings travel as origin custom headers. */
const asHeader = (words: string[]): string => ['x', ...words].join('-').toLowerCase();

/** The namespaces travel as a file beside the bundle, since neither headers nor variables have room for them. */
export const NAMESPACES_FILE = 'namespaces.json';

/** The pages are those of the default namespace. */
export interface EdgeSettings extends Pages {
  readonly deployment: string;
  readonly regionMap: RegionMap;
  readonly linksTable: string;
  /** The read service's name in every region, or null without the cache. */
  readonly readFunction: string | null;
  /** The gate function's name in every region. */
  readonly gateFunction: string;
  /** Whether the viewer function is deployed. */
  readonly routing: boolean;
  readonly cacheSeconds: number;
  readonly hasNamespaces: boolean;
}

export const edgeSettings = new Settings<EdgeSettings>(asHeader, {
  deployment: 'text',
  regionMap: 'json',
  linksTable: 'text',
  readFunction: 'json',
  gateFunction: 'text',
  routing: 'json',
  cacheSeconds: 'json',
  rootUrl: 'json',
  unknownUrl: 'json',
  goneUrl: 'json',
  hasNamespaces: 'json',
});

export interface RouterSettings {
  /** The API's host name in each region that takes creates. */
  readonly apiHosts: Readonly<Record<string, string>>;
}

export const routerSettings = new Settings<RouterSettings>(asHeader, { apiHosts: 'json' });

export interface ReadSettings {
  readonly deployment: string;
  readonly region: string;
  readonly linksTable: string;
  readonly cacheName: string;
  readonly cacheHost: string;
  readonly cachePort: string;
  readonly cacheUser: string;
  readonly entrySeconds: number;
}

export const readSettings = new Settings<ReadSettings>(asVariable, {
  deployment: 'text',
  region: 'text',
  linksTable: 'text',
  cacheName: 'text',
  cacheHost: 'text',
  cachePort: 'text',
  cacheUser: 'text',
  entrySeconds: 'json',
});

export interface GateSettings {
  readonly region: string;
  readonly regionMap: RegionMap;
  readonly linksTable: string;
  readonly controlTable: string;
  readonly stateTable: string;
}

export const gateSettings = new Settings<GateSettings>(asVariable, {
  region: 'text',
  regionMap: 'json',
  linksTable: 'text',
  controlTable: 'text',
  stateTable: 'text',
});

export interface CodeSettings {
  readonly strategy: Strategy;
  readonly counterLength: number;
  readonly hashLength: number;
  readonly randomLength: number;
  readonly hmac: boolean;
}

export interface RateLimitSettings {
  readonly perMinute: number;
  readonly includeAdmins: boolean;
}

/** Lambda allows 4 KB of variables, so the lists of hosts travel as a file beside the bundle. */
export const HOST_RULES_FILE = 'hosts.json';

export interface ApiSettings {
  readonly deployment: string;
  readonly region: string;
  readonly regionMap: RegionMap;
  readonly linksTable: string;
  readonly controlTable: string;
  readonly stateTable: string;
  /** In the home region. Null where clicks are not counted. */
  readonly statsTable: string | null;
  readonly adminKeySecret: string;
  readonly codeSecret: string;
  readonly codes: CodeSettings;
  readonly rateLimit: RateLimitSettings | null;
  readonly corsOrigins: readonly string[];
  readonly hasHostRules: boolean;
  readonly allowedSchemes: readonly string[];
  readonly routing: boolean;
}

export const apiSettings = new Settings<ApiSettings>(asVariable, {
  deployment: 'text',
  region: 'text',
  regionMap: 'json',
  linksTable: 'text',
  controlTable: 'text',
  stateTable: 'text',
  statsTable: 'json',
  adminKeySecret: 'text',
  codeSecret: 'text',
  codes: 'json',
  rateLimit: 'json',
  corsOrigins: 'json',
  hasHostRules: 'json',
  allowedSchemes: 'json',
  routing: 'json',
});

export interface ChangesSettings {
  readonly region: string;
  /** Null without the cache. */
  readonly readFunction: string | null;
  readonly purgeRegion: string;
  /** Queues are given by URL. */
  readonly purgeQueue: string;
  readonly retryQueue: string;
  readonly deadLetterQueue: string;
  /** Set in the region that counts clicks. */
  readonly clicksQueue: string | null;
}

export const changesSettings = new Settings<ChangesSettings>(asVariable, {
  region: 'text',
  readFunction: 'json',
  purgeRegion: 'text',
  purgeQueue: 'text',
  retryQueue: 'text',
  deadLetterQueue: 'text',
  clicksQueue: 'json',
});

export interface ClicksSettings {
  readonly deployment: string;
  readonly region: string;
  readonly regionMap: RegionMap;
  readonly linksTable: string;
  readonly statsTable: string;
  readonly logBucket: string;
  readonly hasNamespaces: boolean;
  readonly deadLetterQueue: string;
}

export const clicksSettings = new Settings<ClicksSettings>(asVariable, {
  deployment: 'text',
  region: 'text',
  regionMap: 'json',
  linksTable: 'text',
  statsTable: 'text',
  logBucket: 'text',
  hasNamespaces: 'json',
  deadLetterQueue: 'text',
});

export const purgeSettings = new Settings<{ readonly distributionId: string }>(asVariable, { distributionId: 'text' });
