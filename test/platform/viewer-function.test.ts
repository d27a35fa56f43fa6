import { createHash } from 'node:crypto';
import { resourcesOf, synthesise, tampered } from '../support/assembly';
import { useStack } from '../support/stack';

const SETTINGS = { cache: false };
const [SITE, GERMAN] = ['https://example.org/', 'https://example.org/de'];
const rules = [{ when: { country: ['DE'] }, url: GERMAN }];
const fromGermany = { headers: { 'cloudfront-viewer-country': 'DE' } };

/** The assembly as it would be with other code in the viewer function, whose name and logical ids follow its hash. */
async function withCode(old, replacement) {
  const assembly = await synthesise(SETTINGS);
  const { FunctionCode, Name } = resourcesOf(assembly, 'AWS::CloudFront::Function')[0].Properties;
  const hashOf = (code) => createHash('sha256').update(code).digest('hex').slice(0, 12);
  expect(Name).toBe(`shortstack-viewer-${hashOf(FunctionCode)}`);
  expect(FunctionCode).toContain(old);
  const code = FunctionCode.replace(old, replacement);
  return tampered(assembly, (text) =>
    text
      .replace(JSON.stringify(FunctionCode), () => JSON.stringify(code))
      .replaceAll(hashOf(FunctionCode), hashOf(code)),
  );
}

describe('a deploy', () => {
  const stack = useStack(SETTINGS);
  let code: string;
  const visit = async () => (await stack.visit(code, fromGermany)).headers;
  beforeAll(async () => {
    code = (await stack.create(SITE, { rules })).short_code;
  });

  test.each([
    ['does not load', 'function handler(', 'function handler((', 'a plain link. SyntaxError'],
    ['uses what the runtime lacks', '.includes(value)', '.flat().includes(value)', 'Routing failed: TypeError'],
    ['shows the rules', 'delete headers[ROUTING_HEADER];', '', "showed the link's rules"],
  ])('fails if the viewer function %s, and the old one serves all along', async (_, old, replacement, reason) => {
    const broken = await withCode(old, replacement);
    let isDeploying = true;
    const failure = expect(stack.cloud.deploy(broken).finally(() => (isDeploying = false))).rejects.toThrow(reason);
    const seen = new Set();
    while (isDeploying) seen.add((await visit()).location);
    await failure;
    expect([...seen.add((await visit()).location)]).toEqual([GERMAN]);
  });

  test('puts a viewer function that passes to work on what is cached', async () => {
    await visit();
    await stack.cloud.deploy(await withCode('"no-store"', '"no-store, private"'));
    expect(await visit()).toMatchObject({
      location: GERMAN,
      'cache-control': 'no-store, private',
      'x-cache': 'Hit from cloudfront',
    });
  });
});
