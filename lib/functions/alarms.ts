import type { Deployment } from '../deployment/deployment';
import { aws, total, type Watch, watch } from '../monitoring/watch';
import type { BundleName } from './bundled-function';

export function functionWatches({ names }: Deployment, bundles: readonly BundleName[]): Watch[] {
  const sum = (metric: string) =>
    total(bundles.map((bundle) => aws('Lambda', metric, { FunctionName: `${names.deployment}-${bundle}` })));
  return [
    watch('function-errors', 'Function errors', sum('Errors'), { above: 4 }),
    watch('function-throttles', 'Function throttles', sum('Throttles'), { above: 0 }),
  ];
}
