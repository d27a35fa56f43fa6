import type { Deployment } from '../deployment/deployment';
import { aws, deadLetters, queueAge, type Watch, watch } from '../monitoring/watch';

export function changeWatches({ names }: Deployment): Watch[] {
  const lag = aws('Lambda', 'IteratorAge', { FunctionName: `${names.deployment}-changes` }, 'Maximum');
  // The oldest message's age would not do: SQS leaves out of it any message that has been received three times.
  const retries = aws('SQS', 'NumberOfMessagesReceived', { QueueName: names.retryQueue });
  return [
    watch('stream-lag', 'Stream lag, ms', lag, { above: 20_000, runbook: 'stale-caches' }),
    watch('change-retries', 'Retries of changes', retries, { above: 3, runbook: 'stale-caches' }),
    deadLetters('dead-letters', names.changesDeadLetters),
  ];
}

export function purgeWatches({ names }: Deployment): Watch[] {
  const failures = aws('Lambda', 'Errors', { FunctionName: `${names.deployment}-purge` });
  return [
    watch('purge-failures', 'Failed purges', failures, { above: 0, runbook: 'failed-purges' }),
    watch('purge-lag', 'Oldest purge, s', queueAge(names.purgeQueue), { above: 60, runbook: 'failed-purges' }),
    deadLetters('purge-dead-letters', names.purgeDeadLetters),
  ];
}
