import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { openApiDocument } from '../../core/api/openapi';
import { PROBLEM_STATUS } from '../../core/api/problem';
import { root } from '../support/assembly';
import { checkAgainstOpenApi } from '../support/contract';
import { useStack } from '../support/stack';

const stack = useStack({ cache: false });

test('the served document is the one that answers are checked against, and lists every error code', async () => {
  const { body } = await stack.call('GET', '/_/openapi.json', undefined, { key: null });
  expect(body).toEqual(JSON.parse(JSON.stringify(openApiDocument(stack.cloud.url))));
  expect(body.components.schemas.ProblemBody.properties.code.enum).toEqual(Object.keys(PROBLEM_STATUS));
});

/** In a process of its own, because the linter is an ES module, which Jest cannot load on Node 20. */
function lint(document) {
  const script = join(root, 'test/support/lint-openapi.mjs');
  return JSON.parse(execFileSync(process.execPath, [script], { input: JSON.stringify(document) }));
}

test("it passes Redocly's recommended rules", () => {
  expect(lint(openApiDocument('https://go.shortstack.test'))).toEqual([]);
});

test('the check of answers notices a wrong status, type or field', async () => {
  const good = await stack.post({ original_url: 'https://example.org/' });
  for (const change of [
    { status: 202 },
    { body: { ...good.body, tags: null } },
    { body: { ...good.body, extra: 1 } },
  ]) {
    expect(() => checkAgainstOpenApi('POST', '/urls', { ...good, ...change })).toThrow('POST /urls answered');
  }
});

test('CORS is off unless origins are named', async () => {
  const { status, headers } = await stack.call('OPTIONS', '/urls', undefined, {
    headers: { origin: 'https://a.example' },
  });
  expect([status, headers['access-control-allow-origin']]).toEqual([405, undefined]);
});
