import { CfnOutput, Stack } from 'aws-cdk-lib';
import { Alarm, ComparisonOperator, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Construct } from 'constructs';
import type { Config } from '../config/config';
import type { Watch } from './watch';

/**
 * A stack's alarms. An alarm can notify only a topic of its own region. If another stack has alarms there, that is the
 * `neighbour`, and its topic hears of these too.
 */
export class Alarms extends Construct {
  readonly topic: ITopic;
  readonly all: Alarm[];

  constructor(
    scope: Construct,
    id: string,
    config: Config,
    readonly watches: readonly Watch[],
    neighbour?: Alarms,
  ) {
    super(scope, id);
    const { region } = Stack.of(this);
    const theirs = config.monitoring?.topics[region];
    // Only the home region is there for good. To rely on another's topic would delete this one, with its subscribers.
    const shared = region === config.regionMap.home ? neighbour?.topic : undefined;
    this.topic = theirs ? Topic.fromTopicArn(this, 'Topic', theirs.topicArn) : (shared ?? this.makeTopic(config));
    const topics = neighbour && !theirs && !shared ? [this.topic, neighbour.topic] : [this.topic];
    const actions = topics.map((topic) => new SnsAction(topic));

    this.all = watches.map(({ name, title, runbook, metric, above, periods }) => {
      const alarm = new Alarm(this, name, {
        alarmName: `${config.names.deployment}-${name}`,
        alarmDescription: `${title}: above ${above}. Runbook: cdk-shortstack/docs/runbook.md#${runbook}`,
        metric,
        threshold: above,
        comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
        evaluationPeriods: periods,
        treatMissingData: TreatMissingData.NOT_BREACHING,
      });
      alarm.addAlarmAction(...actions);
      alarm.addOkAction(...actions);
      return alarm;
    });
  }

  private makeTopic({ monitoring }: Config): Topic {
    const topic = new Topic(this, 'Topic', { enforceSSL: true });
    // Any policy replaces the default one, which is what lets the account's alarms publish.
    topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: ['sns:Publish'],
        resources: [topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(this).account } },
      }),
    );
    for (const email of monitoring?.emails ?? []) topic.addSubscription(new EmailSubscription(email));
    new CfnOutput(Stack.of(this), 'AlarmTopic', { value: topic.topicArn, description: 'Subscribe to this for alarms' });
    return topic;
  }
}
