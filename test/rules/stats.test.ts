import fc from 'fast-check';
import { countsOf, DIMENSIONS, FILE_WINDOW, TOP_REFERRERS, withAddition } from '../../core/stats/counts';
import { visitorOf } from '../../lambdas/clicks/visitor';
import { holds } from '../support/property';

const person = (referrer) => ({ country: 'US', referrer, device: 'desktop', browser: 'Chrome' });
const addition = (file, visitors) => ({
  link_id: 'a',
  day: '2030-01-01',
  file: String(file),
  counts: countsOf(visitors),
});

test('files count once, in any order and however often they come, and every breakdown adds up', () => {
  const visitor = fc.oneof(
    fc.constant('bot'),
    fc.nat(200).map((n) => person(`site${n}.example`)),
  );
  const files = fc.array(fc.array(visitor, { maxLength: 60, size: 'max' }), { minLength: 1 });
  holds(files, fc.array(fc.nat()), (contents, repeats) => {
    let row;
    for (const index of [...repeats.map((n) => n % contents.length), ...contents.keys()]) {
      row = withAddition(row, addition(index, contents[index])) ?? row;
    }
    const bots = contents.flat().filter((each) => each === 'bot').length;
    expect([row.clicks, row.bots]).toEqual([contents.flat().length - bots, bots]);
    for (const name of DIMENSIONS) expect(row[name].reduce((sum, [, clicks]) => sum + clicks, 0)).toBe(row.clicks);
  });
});

test('a row stops growing, and remembers just its latest files', () => {
  let row;
  for (let file = 0; file <= FILE_WINDOW; file++)
    row = withAddition(row, addition(file, [person(`site${file}.example`)]));
  expect([row.files.length, row.referrer.length]).toEqual([FILE_WINDOW, TOP_REFERRERS + 1]);
  expect(withAddition(row, addition(1, ['bot']))).toBeUndefined();
  expect(withAddition(row, addition(0, ['bot'])).bots).toBe(1);
});

test('a referrer with Latin-1 letters is its host in punycode, also once the code is optimised', () => {
  const hosts = Array.from({ length: 30_000 }, (_, page) =>
    visitorOf({ 'cs(Referer)': encodeURI(`https://Bücher.example./${page}`) }),
  ).map(({ referrer }) => referrer);
  expect(new Set(hosts)).toEqual(new Set(['xn--bcher-kva.example']));
});
