import { randomUUID } from 'node:crypto';
import {
  CloudFrontClient,
  CreateInvalidationCommand,
  DescribeFunctionCommand,
  TestFunctionCommand,
  type TestResult,
} from '@aws-sdk/client-cloudfront';
import { CLIENT_LIMITS } from './clients';

const client = new CloudFrontClient({
  ...CLIENT_LIMITS,
  requestHandler: { ...CLIENT_LIMITS.requestHandler, requestTimeout: 4000 },
});

/** Clears each path on every host name of the distribution. */
export async function invalidate(distributionId: string, paths: string[]): Promise<void> {
  const InvalidationBatch = { CallerReference: randomUUID(), Paths: { Quantity: paths.length, Items: paths } };
  await client.send(new CreateInvalidationCommand({ DistributionId: distributionId, InvalidationBatch }));
}

/** Gives a way to run a CloudFront Function on an event, whether or not a distribution uses it. */
export async function functionTester(Name: string): Promise<(event: object) => Promise<TestResult>> {
  const target = { Name, Stage: 'DEVELOPMENT' } as const;
  const { ETag } = await client.send(new DescribeFunctionCommand(target));
  return async (event) => {
    const EventObject = Buffer.from(JSON.stringify(event));
    return (await client.send(new TestFunctionCommand({ ...target, IfMatch: ETag, EventObject }))).TestResult ?? {};
  };
}
