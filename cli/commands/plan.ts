import { type Command, Option } from 'commander';
import { command, type Flags } from '../command';
import { show } from '../output';
import { planFor } from '../plan/plan';
import { count, decimal, seconds } from '../plan/quantity';
import { reportOf } from '../plan/report';
import { SCENARIOS, type Workload } from '../plan/workload';
import { wholeNumber } from '../values';

interface PlanFlags extends Flags, Partial<Workload> {
  readonly scenario: keyof typeof SCENARIOS;
}

export function planCommand(): Command {
  const scenario = new Option('--scenario <name>', 'the workload to start from, which the other options change');
  return command('plan', 'Estimate the load, quotas and monthly cost of a deployment, without calling AWS.', [
    'shortstack plan --scenario team --redirects-per-day 200k',
    'shortstack plan --links 1b --redirects-per-day 500m --peak 10 --regions 3 --no-cache',
  ])
    .addOption(scenario.choices(Object.keys(SCENARIOS)).default('design'))
    .optionsGroup('Traffic (a count may end in k, m or b):')
    .option('--links <count>', 'links stored', count(1))
    .option('--redirects-per-day <count>', 'visits a day', count(0))
    .option('--new-links-per-day <count>', 'creates a day', count(0))
    .option('--edits-per-day <count>', 'edits, takedowns and deletions a day', count(0))
    .option('--peak <factor>', "the busiest hour's rate, as a multiple of the mean", decimal(1, 10_000))
    .option('--skew <exponent>', "Zipf's exponent: 0 if all links are equally popular, 1 is usual", decimal(0, 3))
    .option('--edge-caches <number>', 'CloudFront regional caches in use: 15 worldwide', wholeNumber(1, 100))
    .optionsGroup('Settings (a time may end in s, m, h or d):')
    .option('--regions <number>', 'regions that hold the links', wholeNumber(1, 8))
    .option('--redirect-ttl <time>', 'how long CloudFront keeps a redirect', seconds(0))
    .option('--cache', 'with Valkey and the read service')
    .option('--no-cache', 'without them')
    .option('--cache-ttl <time>', 'how long Valkey keeps an entry', seconds(1))
    .option('--cache-max-size <GiB>', "the most that a region's Valkey stores", wholeNumber(1, 5000))
    .option('--clicks', 'with click counting')
    .option('--no-clicks', 'without it')
    .option('--routing', 'with the viewer function, for rules and forwarded queries')
    .option('--no-routing', 'without it')
    .option('--waf', 'with AWS WAF')
    .action(({ scenario, json, ...changes }: PlanFlags) => {
      const plan = planFor({ ...SCENARIOS[scenario], ...changes });
      return show({ json }, plan, reportOf(plan));
    });
}
