import fc from 'fast-check';
import { candidatesFor, fits } from '../../core/codes/path';
import { idOf, keyOf } from '../../core/links/id';
import { namespaceAt } from '../../core/links/namespaces';
import { resolve } from '../../core/links/resolve';
import { holds } from '../support/property';
import { expectWithin, FORWARDING_TARGETS, hostsFor, pathsTowards, rests } from './spellings';

const codesFor = (path, foldCase?) => candidatesFor(path, foldCase).map(({ code }) => code);

/** The answer to a path, where the only link is `go`, which forwards its path. */
function forwarded(location, path) {
  const link = { version: 1, location, isAlias: true, forwardsPath: true };
  const candidate = candidatesFor(path).find((each) => each.code === 'go' && fits(each, link));
  const answer = resolve(candidate && link, { ...candidate, cacheSeconds: 60, pages: {} }, 0);
  return answer.location ?? answer.status;
}

describe('the links that a path may mean', () => {
  test('are the whole path and then ever shorter starts, each followed by its lower case', () => {
    expect(codesFor('/Docs/a/B')).toEqual(['Docs/a/B', 'Docs/a', 'Docs']);
    expect(codesFor('/docs/A/b', true)).toEqual(['docs/A/b', 'docs/a/b', 'docs/A', 'docs/a', 'docs']);
    expect(codesFor('/wiki', true)).toEqual(['wiki']);
  });

  test('are 5 at most, or 10 where case is folded, and only the first can be cached', () => {
    holds(fc.array(fc.oneof(fc.constantFrom('A', 'b', 'C'), rests), { maxLength: 9 }), (segments) => {
      const path = `/${segments.join('/')}`;
      expect(candidatesFor(path).length).toBeLessThanOrEqual(5);
      expect(candidatesFor(path, true).length).toBeLessThanOrEqual(10);
      expect(candidatesFor(path, true).findLastIndex(({ canonical }) => canonical)).toBeLessThan(1);
    });
    expect(codesFor('/A/B/C/D/E/F/G', true)).toHaveLength(10);
  });

  test.each(['/', '//a', '/.env', '/.git/config', '/a:b/c', '/robots.txt/a', '/a/../b', `/${'a'.repeat(101)}/b`])(
    'are none for %s',
    (path) => expect(codesFor(path, true)).toEqual([]),
  );

  test("are never another namespace's", () => {
    holds(fc.constantFrom('', 'go'), pathsTowards('brand', 'promo'), (namespace, path) => {
      for (const code of codesFor(path, true)) expect(idOf(keyOf({ namespace, code }))).toEqual({ namespace, code });
    });
  });
});

test('a name gives its namespace in any spelling, and no name that only resembles it does', () => {
  const namespaces = [{ id: 'b', names: ['b.example.com', 'example.net'] }];
  const idsFor = (names) => fc.oneof(...names.map(hostsFor)).map((host) => namespaceAt(host, namespaces).id);
  holds(idsFor(namespaces[0].names), (id) => id === 'b');
  holds(idsFor(['example.com', 'a.b.example.com', 'bxexample.com', 'b.example.com.example.org']), (id) => id === '');
});

describe('a forwarded rest', () => {
  test.each([
    ['https://example.org/browse', '/go/ABC-1', 'https://example.org/browse/ABC-1'],
    ['https://example.org/browse/?a=1#b', '/go/x/y/', 'https://example.org/browse/x/y/?a=1#b'],
    ['https://example.org?a=1', '/go/caf%c3%a9', 'https://example.org/caf%c3%a9?a=1'],
    ['https://example.org/browse', '/go/', 'https://example.org/browse'],
    ['https://example.org/wiki', '/go/C++_(language)', 'https://example.org/wiki/C++_(language)'],
    ['https://example.org/wiki', '/go/!', 'https://example.org/wiki/!'],
    ['https://example.org/?q={*}', '/go/a%20b&c=d+e/f', 'https://example.org/?q=a%20b%26c%3Dd%2Be%2Ff'],
    ['https://example.org/?q={*}', '/go', 'https://example.org/?q='],
    ['https://example.org/{*}?q={*}#{*}', '/go/a/$&', 'https://example.org/a/$&?q=a%2F%24%26#a/%24%26'],
    ['https://example.org/a', '/go/../b', 404],
    ['https://example.org/a', '/go/x/%2E%2e%5Cb', 404],
    ['https://example.org/a', '/go/..;/b', 404],
    ['https://example.org/a', '/go/..', 'https://example.org/a'],
  ])('makes of %s and %s: %s', (target, path, expected) => {
    expect(forwarded(target, path)).toBe(expected);
  });

  test('is refused once the target would pass 8,192 bytes', () => {
    const target = 'https://example.org/';
    const room = 8192 - target.length;
    expect(forwarded(target, `/go/${'a'.repeat(room)}`)).toHaveLength(8192);
    expect(forwarded(target, `/go/${'a'.repeat(room + 1)}`)).toBe(414);
  });

  test.each(FORWARDING_TARGETS)(
    'never changes the host of %s, climbs out of its path or adds a parameter',
    (target) => {
      holds(rests, (rest) => {
        const answer = forwarded(target, `/go/${rest}`);
        if (answer === 404) expect(decodeURIComponent(rest)).toContain('.');
        else expectWithin(target, answer);
      });
    },
  );
});
