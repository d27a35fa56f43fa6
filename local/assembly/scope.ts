import { resolve, type Scope } from './intrinsics';
import type { ResourceTemplate, Stack } from './manifest';
import { type Identity, NotModelledError } from './resource';

/** What one deploy of a stack reads from other stacks, and what it does with each resource. */
interface Deploy {
  output(stackName: string, region: string, outputName: string): unknown;
  exported(name: string): unknown;
  apply(logicalId: string, template: ResourceTemplate, properties: unknown): Identity | Promise<Identity>;
}

/** Applies each resource once, when it is first needed, and after those that it depends on. */
export function scopeOf(stack: Stack, deploy: Deploy): Scope {
  const done = new Map<string, Identity>();
  const begun = new Set<string>();
  const missing = (what: string): never => {
    throw new Error(`${stack.name} needs ${what}, which does not exist at that point of the deploy`);
  };
  const scope: Scope = {
    stack,
    output: (name, region, output) => deploy.output(name, region, output) ?? missing(`the output ${output} of ${name}`),
    exported: (name) => deploy.exported(name) ?? missing(`the export ${name}`),
    resource: async (logicalId) => {
      const finished = done.get(logicalId);
      if (finished) return finished;
      if (begun.has(logicalId)) throw new Error(`${stack.name} has a circular dependency through ${logicalId}`);
      begun.add(logicalId);
      const template = stack.template.Resources?.[logicalId] ?? missing(logicalId);
      if (template.Condition) throw new NotModelledError(`The condition on ${logicalId}`);
      for (const dependency of [template.DependsOn ?? []].flat()) await scope.resource(dependency);
      const identity = await deploy.apply(logicalId, template, await resolve(template.Properties ?? {}, scope));
      done.set(logicalId, identity);
      return identity;
    },
  };
  return scope;
}
