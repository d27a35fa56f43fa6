import { createHash } from 'node:crypto';
import { Token } from 'aws-cdk-lib';
import type { UrlShortenerProps } from '../props';
import { InvalidProp } from './checks';

/** ElastiCache allows 40 characters, of which our suffixes take some. */
const MAX_NAME_LENGTH = 24;
const NAME = /^[a-z](-?[a-z0-9])*$/;

/** What is used across regions is found by name, which takes no reference between stacks. */
export interface Names {
  readonly deployment: string;
  readonly linksTable: string;
  readonly controlTable: string;
  readonly stateTable: string;
  readonly statsTable: string;
  readonly adminKeySecret: string;
  readonly codeSecret: string;
  readonly readFunction: string;
  readonly retryQueue: string;
  readonly changesDeadLetters: string;
  readonly purgeQueue: string;
  readonly purgeDeadLetters: string;
  readonly clicksQueue: string;
  readonly clicksDeadLetters: string;
  readonly logDatabase: string;
  readonly backupVault: string;
  readonly edgeLogGroup: string;
}

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 8);

function existingName(prop: string, name: string | undefined): string | undefined {
  if (name === undefined || (!Token.isUnresolved(name) && /^[\w./+=@-]{3,255}$/.test(name))) return name;
  throw new InvalidProp(
    `The name of existing.${prop}`,
    name,
    'it is used in several regions, so give the name itself as text',
  );
}

function nameFromPath(path: string): string {
  const words = path.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const name = words.join('-');
  if (NAME.test(name) && name.length <= MAX_NAME_LENGTH) return name;
  return `${/[a-z][a-z0-9]{0,14}/.exec(name)?.[0] ?? 'links'}-${hashOf(path)}`;
}

/** A named resource can be replaced only under a new name, so this one changes with each of the `reasons`. */
export function cacheNameOf({ deployment }: Names, reasons: readonly (string | undefined)[]): string {
  const given = reasons.filter(Boolean).join(' ');
  return `${deployment}${given && `-${hashOf(given)}`}-cache`;
}

export function namesOf({ name, existing = {} }: UrlShortenerProps, constructPath: string): Names {
  const deployment = name ?? nameFromPath(constructPath);
  if (!NAME.test(deployment) || deployment.length > MAX_NAME_LENGTH) {
    const fix = `use up to ${MAX_NAME_LENGTH} lower-case letters, digits and single inner hyphens, starting with a letter`;
    throw new InvalidProp('name', name, fix);
  }
  return {
    deployment,
    linksTable: existingName('linksTable', existing.linksTable?.tableName) ?? `${deployment}-links`,
    controlTable: existingName('controlTable', existing.controlTable?.tableName) ?? `${deployment}-control`,
    stateTable: `${deployment}-state`,
    statsTable: `${deployment}-stats`,
    adminKeySecret: existingName('adminKey', existing.adminKey?.secretName) ?? `${deployment}/admin-key`,
    codeSecret: existingName('codeKey', existing.codeKey?.secretName) ?? `${deployment}/code-key`,
    readFunction: `${deployment}-read`,
    retryQueue: `${deployment}-changes-retry`,
    changesDeadLetters: `${deployment}-changes-dead`,
    purgeQueue: `${deployment}-purge`,
    purgeDeadLetters: `${deployment}-purge-dead`,
    clicksQueue: `${deployment}-clicks`,
    clicksDeadLetters: `${deployment}-clicks-dead`,
    // Athena takes a hyphen only in quotes.
    logDatabase: `${deployment.replaceAll('-', '_')}_logs`,
    backupVault: `${deployment}-backups`,
    edgeLogGroup: `/shortstack/${deployment}/edge`,
  };
}
