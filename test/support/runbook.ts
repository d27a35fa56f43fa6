import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './assembly';

const blocks = [...readFileSync(join(root, 'docs/runbook.md'), 'utf8').matchAll(/```sh\n([^`]*)```/g)];

/** The runbook's block of commands that holds this text. */
export const commandsWith = (text) => blocks.map(([, commands]) => commands).find((each) => each.includes(text));

/** The request that the runbook's takedown by hand sends. */
export function takedownByHand(code) {
  const command = commandsWith('aws dynamodb update-item').replace('abc123', code);
  const flag = (name) => new RegExp(`--${name} '([^']*)'`).exec(command)[1];
  return {
    Key: JSON.parse(flag('key')),
    ConditionExpression: flag('condition-expression'),
    UpdateExpression: flag('update-expression'),
    ExpressionAttributeValues: JSON.parse(flag('expression-attribute-values')),
  };
}
