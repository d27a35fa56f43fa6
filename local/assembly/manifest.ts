import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export interface ResourceTemplate {
  Type: string;
  Properties?: object;
  DependsOn?: string | string[];
  Condition?: string;
  DeletionPolicy?: string;
  UpdateReplacePolicy?: string;
}

export interface Template {
  Description?: string;
  Resources?: Record<string, ResourceTemplate>;
  Mappings?: Record<string, Record<string, Record<string, unknown>>>;
  Outputs?: Record<string, { Value: unknown }>;
}

export interface Stack {
  name: string;
  account: string;
  region: string;
  template: Template;
  /** Where each file asset is on disk, by its key in the bootstrap bucket. */
  assets: Map<string, string>;
}

interface Artifact {
  type: string;
  environment?: string;
  dependencies?: string[];
  properties?: { templateFile?: string; stackName?: string; directoryName?: string; file?: string };
}

interface AssetManifest {
  files?: Record<string, { source: { path: string }; destinations: Record<string, { objectKey: string }> }>;
}

const DEFAULT_ACCOUNT = '000000000000';
const DEFAULT_REGION = 'us-east-1';

function readJson<T>(directory: string, file = ''): T {
  return JSON.parse(readFileSync(join(directory, file), 'utf8'));
}

/** The stacks of a cloud assembly and of its stages, each after those that it depends on. */
export function readAssembly(directory: string): Stack[] {
  const { artifacts = {} } = readJson<{ artifacts?: Record<string, Artifact> }>(directory, 'manifest.json');
  const stacks: Stack[] = [];
  const assets = new Map<string, string>();
  const seen = new Set<string>();

  const visit = (id: string): void => {
    const artifact = artifacts[id];
    if (!artifact || seen.has(id)) return;
    seen.add(id);
    artifact.dependencies?.forEach(visit);
    const { templateFile, stackName = id, directoryName = '', file } = artifact.properties ?? {};
    if (artifact.type === 'cdk:cloud-assembly') stacks.push(...readAssembly(join(directory, directoryName)));
    if (artifact.type === 'cdk:asset-manifest') {
      for (const { source, destinations } of Object.values(readJson<AssetManifest>(directory, file).files ?? {})) {
        for (const { objectKey } of Object.values(destinations)) assets.set(objectKey, resolve(directory, source.path));
      }
    }
    if (artifact.type === 'aws:cloudformation:stack') {
      const [, , account, region] = (artifact.environment ?? '').split('/');
      stacks.push({
        name: stackName,
        account: account && account !== 'unknown-account' ? account : DEFAULT_ACCOUNT,
        region: region && region !== 'unknown-region' ? region : DEFAULT_REGION,
        template: readJson(directory, templateFile),
        assets,
      });
    }
  };
  Object.keys(artifacts).forEach(visit);
  return stacks;
}
