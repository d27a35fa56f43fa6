import { hashCode } from '../../core/codes/hash-code';
import { slotOf } from '../../core/regions/slots';
import { aliasIn, EU, TWO_REGIONS, US } from '../support/regions';
import { isLinkPut, useStack } from '../support/stack';

const stack = useStack({ ...TWO_REGIONS, cache: false });
beforeAll(() => stack.cloud.replication.drained());
afterEach(() => {
  stack.cloud.reviveRegion(EU);
  stack.cloud.replication.heal();
});

const regionsWritten = async (work) => (await stack.callsDuring(work)).filter(isLinkPut).map(({ region }) => region);

test.each([
  ['eu-central-1', EU],
  ['us-west-2', US],
])('an API call from %s is served in %s', async (from, region) => {
  const api = stack.cloud.function('-api', region);
  const before = api.invocations;
  await stack.create('https://example.org/', {}, { headers: { 'x-edge-region': from } });
  expect(api.invocations).toBe(before + 1);
});

test('the router may do nothing but write its log', () => {
  const grants = stack.cloud.grants().filter((grant) => grant.function.endsWith('-router'));
  expect([...new Set(grants.map(({ action }) => action.split(':')[0]))]).toEqual(['logs']);
});

test.each(['counter', 'random'])('a %s create stays in the region that took it', async (strategy) => {
  for (const region of [US, EU]) {
    const create = () => stack.create('https://example.org/', { strategy }, { region });
    expect(await regionsWritten(create)).toEqual([region]);
  }
});

test.each([
  [0, US],
  [1, EU],
  [5, US],
])('two regions racing for one alias in slot %i get one 201 and one 409, from %s', async (slot, owner) => {
  stack.cloud.replication.cut(US, EU);
  const alias = aliasIn(slot);
  let answers;
  const race = async () => {
    const post = (region) => stack.post({ original_url: `https://example.org/${region}`, alias }, { region });
    answers = await Promise.all([US, EU].map(post));
  };
  expect(await regionsWritten(race)).toEqual([owner, owner]);
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 409]);

  stack.cloud.replication.heal();
  await stack.cloud.replication.drained();
  const winner = answers.find(({ status }) => status === 201).body.original_url;
  for (const from of [US, EU]) expect((await stack.visit(alias, { from })).location).toBe(winner);
});

test('the API reads a link that has not replicated from its owner', async () => {
  stack.cloud.replication.cut(US, EU);
  const link = await stack.create('https://example.org/', {}, { region: EU });
  expect((await stack.call('GET', `/urls/${link.short_code}`, undefined, { region: US })).body).toEqual(link);
});

test('a hash create whose owner is dead is a 503, and skips to no other code', async () => {
  const urls = Array.from({ length: 100 }, (_, index) => `https://example.org/${index}`);
  const original_url = urls.find((url) => slotOf(hashCode(url, 8)) === 1);
  const post = () => stack.post({ original_url, strategy: 'hash' }, { region: US });

  await stack.cloud.killRegion(EU);
  const calls = await stack.callsDuring(async () => expect((await post()).status).toBe(503));
  const tried = calls.filter(isLinkPut).map(({ input }) => input.Item.short_code.S);
  expect([...new Set(tried)]).toEqual([hashCode(original_url, 8)]);

  stack.cloud.reviveRegion(EU);
  expect(await post()).toMatchObject({ status: 201, body: { short_code: tried[0] } });
});
