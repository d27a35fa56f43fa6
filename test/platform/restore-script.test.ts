import { spawnSync } from 'node:child_process';
import { EU, US } from '../support/regions';
import { commandsWith } from '../support/runbook';

/**
 * Runs the runbook's script against a stand-in for the AWS CLI, and gives the changes that it made. As DynamoDB does,
 * the stand-in refuses a change while the last one is under way, which here outlasts the 25 polls of `aws dynamodb wait`.
 */
function restore({ replicaEndsAs = '', refused = 'nothing' } = {}) {
  const standIn = `
    busy=40 settled=''
    sleep() { busy=$((busy - 1)); }
    aws() {
      case "$*" in
        *describe-table*) if [ $busy -gt 0 ]; then echo UPDATING; else echo "$settled"; fi; return ;;
        *${refused}*) return 254 ;;
      esac
      if [ $busy -gt 0 ]; then return 254; fi
      echo "$*" >&3
      case "$*" in *update-table*) busy=40 ;; esac
      case "$*" in *replica-updates*) settled='${replicaEndsAs}' ;; esac
    }`;
  const { status, output } = spawnSync('bash', ['-c', `${standIn}\n${commandsWith('--replica-updates')}`], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    timeout: 20_000,
  });
  const summary = (line) =>
    `${/--region (\S+)/.exec(line)[1]} ${/--(stream|deletion|point-in-time|replica)/.exec(line)[1]}`;
  return { status, changes: output[3].split('\n').filter(Boolean).map(summary) };
}

const AT_HOME = [`${US} point-in-time`, `${US} deletion`, `${US} stream`];

describe("the runbook's script for a restored table", () => {
  test('waits out each change, and protects the table and its replica', () => {
    const changes = [...AT_HOME, `${US} replica`, `${EU} point-in-time`, `${EU} deletion`];
    expect(restore()).toEqual({ status: 0, changes });
  });

  test('stops at a change that is refused', () => {
    expect(restore({ refused: 'stream-specification' })).toEqual({ status: 254, changes: AT_HOME.slice(0, 2) });
  });

  test('stops at a replica that could not be made', () => {
    const changes = [...AT_HOME, `${US} replica`];
    expect(restore({ replicaEndsAs: 'CREATION_FAILED' })).toEqual({ status: 1, changes });
  });
});
