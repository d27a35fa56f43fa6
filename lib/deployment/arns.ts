import { ArnFormat, Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';

/** The ARNs of resources that are found by name, in any region of the deployment's account. */
export class Arns {
  private readonly stack: Stack;

  constructor(scope: Construct) {
    this.stack = Stack.of(scope);
  }

  table(name: string, region = this.stack.region): string {
    return this.stack.formatArn({ service: 'dynamodb', region, resource: 'table', resourceName: name });
  }

  replicas(table: string, regions: readonly string[]): string[] {
    return regions.map((region) => this.table(table, region));
  }

  /** Secrets Manager appends six random characters. */
  secret(name: string): string {
    return this.named('secretsmanager', 'secret', `${name}-??????`, this.stack.region);
  }

  function(name: string, region = this.stack.region): string {
    return this.named('lambda', 'function', name, region);
  }

  queue(name: string, region: string): string {
    return this.stack.formatArn({ service: 'sqs', region, resource: name });
  }

  queueUrl(name: string, region: string): string {
    return `https://sqs.${region}.amazonaws.com/${this.stack.account}/${name}`;
  }

  logGroup(name: string, region: string): string {
    return this.named('logs', 'log-group', `${name}:*`, region);
  }

  private named(service: string, resource: string, resourceName: string, region: string): string {
    return this.stack.formatArn({ service, region, resource, resourceName, arnFormat: ArnFormat.COLON_RESOURCE_NAME });
  }
}
