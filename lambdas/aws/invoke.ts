import { callAws } from './signed-call';

/** Runs a function and gives its result. The call may be sent twice. */
export function invoke<Result>(name: string, region: string, payload: unknown, timeoutMs: number): Promise<Result> {
  const [path, headers] = [`/2015-03-31/functions/${name}/invocations`, { 'Content-Type': 'application/json' }];
  return callAws({ service: 'lambda', region, path, headers, payload }, timeoutMs);
}
