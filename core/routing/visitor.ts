// This file runs in a CloudFront Function, which has no destructuring, spread, for-of, Map or Set.

export const SYSTEMS = ['ios', 'android', 'windows', 'macos', 'linux'] as const;
export const DEVICES = ['mobile', 'tablet', 'desktop'] as const;

/** What rules can know of a visit. */
export interface Visitor {
  readonly os?: (typeof SYSTEMS)[number];
  readonly device?: (typeof DEVICES)[number];
  /** An ISO 3166 code, in capitals. */
  readonly country?: string;
  /** The first choice, in lower case. */
  readonly language?: string;
  /** As it was sent, without its "?". */
  readonly query: string;
  /** The same on each visit from one browser and network. It picks the A/B variant. */
  readonly identity: string;
}

export interface Request {
  readonly address: string;
  readonly agent: string;
  readonly languages: string;
  readonly country: string;
  readonly query: string;
}

function systemOf(agent: string): Visitor['os'] {
  if (/Android/.test(agent)) return 'android';
  if (/iPhone|iPad|iPod/.test(agent)) return 'ios';
  if (/Windows/.test(agent)) return 'windows';
  if (/Macintosh|Mac OS X/.test(agent)) return 'macos';
  return /Linux|X11/.test(agent) ? 'linux' : undefined;
}

function deviceOf(agent: string, os: Visitor['os']): Visitor['device'] {
  if (/iPad|Tablet;/.test(agent) || (os === 'android' && !/Mobi/.test(agent))) return 'tablet';
  if (/Mobi|iPhone|iPod/.test(agent)) return 'mobile';
  return os && 'desktop';
}

/** The language with the highest weight in an Accept-Language header, and of those the first. */
function firstLanguage(header: string): string | undefined {
  let first: string | undefined;
  let highest = 0;
  header
    .toLowerCase()
    .split(',', 20)
    .forEach((entry) => {
      const parts = entry.split(';');
      const weight = parts[1] === undefined ? 1 : Number(parts[1].split('=')[1]);
      if (!(weight > highest)) return;
      highest = weight;
      first = (parts[0] as string).trim();
    });
  return first;
}

/** An IPv4 address, or the first half of an IPv6 one: a device changes the second half as it pleases. */
export function networkOf(address: string): string {
  if (!address.includes(':') || address.includes('.')) return address;
  const zeros = ':0'.repeat(Math.max(0, 9 - address.split(':').length));
  const groups = address.replace('::', `${zeros}:`).split(':', 4);
  return groups.map((group) => Number.parseInt(group || '0', 16)).join(':');
}

export function visitorOf(request: Request): Visitor {
  const os = systemOf(request.agent);
  return {
    os: os,
    device: deviceOf(request.agent, os),
    country: request.country,
    language: firstLanguage(request.languages),
    query: request.query,
    identity: `${networkOf(request.address)} ${request.agent}`,
  };
}
