import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { clientSettings, reach } from './clients';

export class Queue<Message> {
  private readonly client: SQSClient;

  constructor(
    private readonly url: string,
    private readonly region: string,
  ) {
    this.client = new SQSClient({ ...clientSettings(region), maxAttempts: 2 });
  }

  async send(message: Message, delaySeconds?: number): Promise<void> {
    const command = new SendMessageCommand({
      QueueUrl: this.url,
      MessageBody: JSON.stringify(message),
      DelaySeconds: delaySeconds,
    });
    await reach(`The queue in ${this.region}`, this.client.send(command));
  }
}
