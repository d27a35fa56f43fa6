import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCloud } from '../../local/cloud';

const scratch = mkdtempSync(join(tmpdir(), 'assembly-test-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

function assemblyOf(resource: object): string {
  const directory = mkdtempSync(join(scratch, 'assembly-'));
  const stack = { type: 'aws:cloudformation:stack', properties: { templateFile: 'template.json' } };
  writeFileSync(join(directory, 'manifest.json'), JSON.stringify({ artifacts: { Stack: stack } }));
  writeFileSync(join(directory, 'template.json'), JSON.stringify({ Resources: { Thing: resource } }));
  return directory;
}

const tableKeyedBy = (AttributeName: string) => ({
  Type: 'AWS::DynamoDB::Table',
  Properties: {
    TableName: 'things',
    AttributeDefinitions: [{ AttributeName, AttributeType: 'S' }],
    KeySchema: [{ AttributeName, KeyType: 'HASH' }],
  },
});

const forLambda = { Statement: [{ Effect: 'Allow', Principal: { Service: 'lambda.amazonaws.com' } }] };
const conditional = { Effect: 'Allow', Action: '*', Resource: '*', Condition: { Bool: { 'aws:ViaAWSService': true } } };

test.each([
  ['AWS::Kinesis::Stream', { Type: 'AWS::Kinesis::Stream' }],
  ['Fn::Cidr', { Type: 'AWS::EC2::Subnet', Properties: { CidrBlock: { 'Fn::Cidr': ['10.0.0.0/16', 1, 8] } } }],
  [
    'ManagedPolicyArns',
    { Type: 'AWS::IAM::Role', Properties: { AssumeRolePolicyDocument: forLambda, ManagedPolicyArns: ['arn'] } },
  ],
  ['aws:ViaAWSService', { Type: 'AWS::IAM::Policy', Properties: { PolicyDocument: { Statement: [conditional] } } }],
])('%s is refused by name, not ignored', async (name, resource) => {
  await expect(startCloud({ assembly: assemblyOf(resource) })).rejects.toThrow(`${name} is not modelled`);
});

test('a table keeps its items for the next run, and a change of its key is refused', async () => {
  const options = { assembly: assemblyOf(tableKeyedBy('id')), dataDir: join(scratch, 'data') };
  const first = await startCloud(options);
  await first.table('things').put({ id: 'a', count: 1 });
  await first.stop();

  const second = await startCloud(options);
  try {
    await expect(second.deploy(assemblyOf(tableKeyedBy('name')))).rejects.toThrow('A new KeySchema replaces it');
    expect(await second.table('things').scan()).toEqual([{ id: 'a', count: 1 }]);
  } finally {
    await second.stop();
  }
  await expect(startCloud({ ...options, assembly: assemblyOf(tableKeyedBy('name')) })).rejects.toThrow(
    'keys or indexes of things',
  );
});
