import fc from 'fast-check';

const joined = (pieces, maxLength) => fc.string({ unit: fc.constantFrom(...pieces), maxLength });

/** What follows a link's code in a raw path, made of all that has a meaning in a URL. */
export const rests = joined(
  '/ / / a B . .. %2e %2E %2f %5c \\ ; %3b %3f %23 & %26 = + @ : %25 %20 %09 %0d%0a %00 %C3%A9 {*} $& other.example'.split(
    ' ',
  ),
  6,
);

/** Raw paths that try to name `code` in the namespace `id`. */
export function pathsTowards(id, code) {
  const glue = joined(': %3A %3a %253A %EF%BC%9A / // /../ %2F ~ . %00 @'.split(' '), 2);
  const parts = [fc.constantFrom('', id, id.toUpperCase()), glue, fc.constantFrom(code, code.toUpperCase()), glue];
  return fc.tuple(...parts).map((each) => `/${each.join('')}`);
}

/** A name as a Host header may spell it. */
export const hostsFor = (name) =>
  fc.tuple(fc.mixedCase(fc.constant(name)), fc.constantFrom('', '.', ':443', '.:443')).map((parts) => parts.join(''));

/** A target for each place that a rest can go. */
export const FORWARDING_TARGETS = [
  'https://example.org',
  'https://example.org/{*}',
  'https://example.org/base/?keep=1#top',
  'https://example.org/base/{*}/view?keep=1',
  'https://example.org/base/find?q={*}&keep=1',
  'https://example.org/base/app?keep=1#/{*}',
];

/** As a browser reads it, and as a server does that decodes a path before it resolves it. */
export function expectWithin(target, location) {
  const [before, after] = [new URL(target), new URL(location)];
  const base = target.includes('/base/') ? '/base/' : '/';
  const decoded = decodeURIComponent(location.slice(before.origin.length).split(/[?#]/)[0]);
  expect(location).toMatch(/^[!-~]+$/);
  expect([after.origin, after.username, after.pathname.slice(0, base.length)]).toEqual([before.origin, '', base]);
  expect(decoded.split(/[/\\]/).map((segment) => segment.split(';')[0])).not.toContain('..');
  expect(after.pathname).not.toContain(';');
  expect([...after.searchParams.keys()]).toEqual([...before.searchParams.keys()]);
  expect(after.searchParams.get('keep')).toBe(before.searchParams.get('keep'));
  if (target.endsWith('#/{*}')) expect(after.hash).toMatch(/^#\/[^?&=#]*$/);
  else expect(after.hash).toBe(before.hash);
}
