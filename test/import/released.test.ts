import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/assembly';
import { useStack } from '../support/stack';
import { importing } from './support';

/** Files, and the rows that the command and the write service of release 0.1 made of them. */
const { codeKey, files, links } = JSON.parse(readFileSync(join(root, 'test/fixtures/imports-0.1.json'), 'utf8'));

const stack = useStack({ cache: false }, { secrets: (name) => (name.endsWith('/code-key') ? codeKey : undefined) });
const table = () => stack.cloud.table('-links');
beforeAll(() => Promise.all(links.map((row) => table().put(row))));

test.each(files)('$name, which release 0.1 imported, creates nothing again', async (file) => {
  const { name, text, encoding, flags = [], created } = file;
  const { json } = await importing(Buffer.from(text, encoding), ['--json', ...flags], { name, stack });
  // Release 0.1 left these links open, which only --update may change.
  const rejected = name === 'guards.jsonl' ? created : 0;
  expect(json).toEqual({ created: 0, existing: created - rejected, rejected });
  expect(new Set(await table().scan())).toEqual(new Set(links));
});
