import type { AccountView, LogLine } from '../account-view';
import { arnOf, type Declaration } from '../assembly/resource';
import { awsError, jsonCall, type SignedEndpoint } from '../network/endpoint';
import { type HttpResponse, json } from '../network/http';
import type { CloudWatch } from './cloudwatch';
import type { Iam, Principal } from './iam/service';
import type { Service } from './service';

export interface LogGroup {
  region: string;
  name: string;
  /** Without it, lines never expire. */
  retentionInDays?: number;
  tags?: Record<string, string>;
}

interface GroupInput extends Pick<LogGroup, 'retentionInDays' | 'tags'> {
  logGroupName?: string;
  resourceArn?: string;
}

const LINES_KEPT = 5000;
const OPERATIONS = /^(CreateLogGroup|PutRetentionPolicy|TagResource)$/;

export class Logs implements Service {
  readonly recent: LogLine[] = [];
  readonly groups: LogGroup[] = [];

  readonly resources = {
    'AWS::Logs::LogGroup': {
      apply: (group: Declaration<{ LogGroupName?: string; RetentionInDays?: number }>) => {
        const name = group.properties.LogGroupName ?? group.generatedName;
        const { region } = group.stack;
        (this.find(region, name) ?? this.create(region, name)).retentionInDays = group.properties.RetentionInDays;
        return { ref: name, attributes: { Arn: arnOf(group, 'logs', `log-group:${name}:*`) } };
      },
    },
  };

  readonly endpoints: Record<string, SignedEndpoint> = {
    logs: {
      refusalStatus: 400,
      parse: (request, region, account) => {
        const { operation, action, input } = jsonCall<GroupInput>(request, 'logs', OPERATIONS);
        const prefix = `arn:aws:logs:${region}:${account}:log-group:`;
        const name = input.logGroupName ?? input.resourceArn?.replace(prefix, '') ?? '';
        // Tagging names a group without the wildcard for its streams.
        const resources = [input.resourceArn ?? `${prefix}${name}:log-stream:`];
        const perform = () => this.perform(operation, region, name, input);
        return { action, resources, input, perform };
      },
    },
  };

  constructor(private readonly account: AccountView<{ iam: Iam; cloudWatch: CloudWatch }>) {}

  /** The log of one instance. Without the permissions its lines vanish and nothing fails, as on Lambda. */
  openStream(writer: Principal, region: string, group: string): (text: string) => void {
    const { iam, cloudWatch } = this.account.services;
    const arn = `arn:aws:logs:${region}:${writer.account}:log-group:${group}:log-stream:local`;
    const may = (action: string) => iam.allows(writer, `logs:${action}`, arn);
    const exists = this.find(region, group) ?? (may('CreateLogGroup') && this.create(region, group));
    if (!(exists && may('CreateLogStream') && may('PutLogEvents'))) return () => {};
    return (text) => {
      const line = { function: writer.function, region, text };
      if (this.recent.push(line) > LINES_KEPT) this.recent.shift();
      cloudWatch.extract(region, text);
      this.account.options.onLog?.(line);
    };
  }

  private find(region: string, name: string): LogGroup | undefined {
    return this.groups.find((group) => group.region === region && group.name === name);
  }

  private create(region: string, name: string): LogGroup {
    const group = { region, name };
    this.groups.push(group);
    return group;
  }

  private perform(operation: string, region: string, name: string, input: GroupInput): HttpResponse {
    const group = this.find(region, name);
    if (operation === 'CreateLogGroup') {
      if (group) return awsError(400, 'ResourceAlreadyExistsException', 'The specified log group already exists');
      this.create(region, name);
    } else if (!group) return awsError(400, 'ResourceNotFoundException', 'The specified log group does not exist.');
    else if (operation === 'TagResource') group.tags = { ...group.tags, ...input.tags };
    else group.retentionInDays = input.retentionInDays;
    return json(200, {});
  }
}
