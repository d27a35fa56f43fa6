import { inParallel } from '../support/pace';
import { EU, US } from '../support/regions';
import { useLaggingRegions } from '../support/stack';

const stack = useLaggingRegions();
const codesOf = (links) => links.map(({ short_code }) => short_code);
const list = async (query, options) => (await stack.pages(query, options)).flat();

describe('a few links', () => {
  let ada;
  beforeAll(async () => {
    ada = await stack.issue('ada');
    await stack.create('https://example.org/Spring', { alias: 'one', tags: ['sale', 'a,b'] }, ada);
    await stack.create(
      'https://example.org/2',
      { alias: 'two', title: 'ÉTÉ offer', tags: ['sale'] },
      { ...ada, region: EU },
    );
    await stack.create('https://example.org/3', { alias: 'springboard' }, ada);
    await stack.create('https://example.org/spring', { alias: 'admins', tags: ['sale'] });
    await stack.create('https://example.org/0', {
      alias: 'old',
      created_at: '2015-01-01T00:00:00Z',
      created_by: 'ada',
    });
    await stack.cloud.replication.drained();
  });

  test.each([
    ['', ['springboard', 'two', 'one', 'old']],
    ['limit=1', ['springboard', 'two', 'one', 'old']],
    ['tag=sale&limit=1', ['two', 'one']],
    ['tag=a%2Cb', ['one']],
    ['q=SPRING', ['springboard', 'one']],
    ['q=%C3%A9t%C3%A9+off', ['two']],
    ['q=spring&tag=sale', ['one']],
    ['q=OFFER++%C3%A9t%C3%A9', ['two']],
    ['q=offer+winter', []],
    ['q=+', ['two']],
    ['q=.*', []],
  ])("?%s gives the owner's links, newest first", async (query, codes) => {
    expect(codesOf(await list(query, ada))).toEqual(codes);
  });

  test("an admin lists everyone's, or one owner's", async () => {
    expect(codesOf(await list('tag=sale'))).toEqual(['admins', 'two', 'one']);
    expect(codesOf(await list('created_by=admin'))).toEqual(['admins']);
  });

  test('a full last page has no cursor', async () => {
    expect(await stack.pages('limit=4', ada)).toHaveLength(1);
  });
});

describe('a search in targets', () => {
  let cy;
  beforeAll(async () => {
    cy = await stack.issue('cy');
    await stack.create('https://Bücher.example/größe', { alias: 'typed' }, cy);
    await stack.create(
      'https://xn--caf-dma.example/%C3%89t%C3%A9%20sale?for=new+year&cut=%E0%A4&off=5%',
      { alias: 'pasted' },
      cy,
    );
    await stack.cloud.replication.drained();
  });

  test.each([
    ['xn--bcher-kva.example', ['typed']],
    ['gr%C3%B6%C3%9Fe', ['typed']],
    ['bücher.example/größe', ['typed']],
    ['café.example/été', ['pasted']],
    ['été sale', ['pasted']],
    ['new year', ['pasted']],
    ['new+year', ['pasted']],
    ['5%', ['pasted']],
    ['winter', []],
  ])('finds %s however the target spells it', async (q, codes) => {
    expect(codesOf(await list(`q=${encodeURIComponent(q)}`, cy))).toEqual(codes);
  });
});

test("a page of the largest links ends before Lambda's limit on an answer, and the next has the rest", async () => {
  const heavy = await stack.issue('heavy');
  // A quote is escaped in the body, and both characters again in the function's answer: 250 such links are 8 MB.
  const urls = Array(50).fill({ original_url: 'https://example.org/'.padEnd(8192, '"'), created_by: 'heavy' });
  await inParallel(5, 1, () => stack.createAll(urls, { region: US }));
  const options = { ...heavy, region: US };
  expect((await stack.call('GET', '/urls?limit=500', undefined, options)).status).toBe(200);
  const pages = await stack.pages('limit=500', options);
  for (const page of pages) expect(Buffer.byteLength(JSON.stringify(JSON.stringify(page)))).toBeLessThan(6_000_000);
  expect([pages.flat().length, new Set(codesOf(pages.flat())).size]).toEqual([250, 250]);
});
