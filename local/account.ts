import { Deployer } from './assembly/deployer';
import { Inventory } from './assembly/inventory';
import { readAssembly, type Stack } from './assembly/manifest';
import type { Authority } from './network/authority';
import { Calls } from './network/calls';
import type { Endpoint } from './network/endpoint';
import { type Gateway, openGateway } from './network/gateway';
import type { Pace } from './runtime/rollout';
import type { LogLine } from './services/logs';
import { createServices } from './services/registry';
import type { Service } from './services/service';

export interface AccountOptions {
  /** @default - tables and secrets are kept in memory */
  dataDir?: string;
  /** CloudFront's port. @default - any free port */
  port?: number;
  /** The port of each region's own API. @default - any free port */
  apiPorts?: Record<string, number>;
  /** A value to use for a secret in place of a generated one. @default - every secret is generated */
  secrets?: (name: string) => string | undefined;
  /** For each function and region; further calls queue. @default 8 */
  maxInstances?: number;
  /** How often CloudFront's access logs are written to their bucket. @default - requests are not logged */
  logDeliveryMs?: number;
  /** @default - lines are only kept in `logs` */
  onLog?: (line: LogLine) => void;
}

export interface DeployOptions {
  /** Lets instances take a new configuration one at a time, while the rest keep serving. @default - all at once */
  pace?: Pace;
}

const DEFAULT_MAX_INSTANCES = 8;

/** The stand-in for an AWS account: its services, and what they share. */
export class Account {
  readonly inventory = new Inventory();
  readonly calls = new Calls();
  readonly deadRegions = new Set<string>();
  /** Those of the dead regions that give no answer at all. */
  readonly hungRegions = new Set<string>();
  /** Between any two regions. */
  roundTripMs = 0;
  /** Of the deploy that is under way. */
  pace?: Pace;
  readonly services: ReturnType<typeof createServices>;
  readonly endpoints: Record<string, Endpoint>;
  readonly deployer: Deployer;
  private readonly all: Service[];
  gateway?: Gateway;

  constructor(
    readonly options: AccountOptions,
    readonly authority: Authority,
  ) {
    this.services = createServices(this);
    this.all = Object.values(this.services);
    this.endpoints = Object.assign({}, ...this.all.map((service) => service.endpoints));
    this.deployer = new Deployer(this.inventory, Object.assign({}, ...this.all.map((service) => service.resources)));
  }

  get gatewayPort(): number {
    return this.gateway?.port ?? 0;
  }

  get maxInstances(): number {
    return this.options.maxInstances ?? DEFAULT_MAX_INSTANCES;
  }

  async open(): Promise<void> {
    await this.services.cloudFront.open();
    this.gateway = await openGateway(this);
  }

  async deploy(assembly: string | Stack[], { pace }: DeployOptions = {}): Promise<void> {
    this.pace = pace;
    await this.deployer.deploy(typeof assembly === 'string' ? readAssembly(assembly) : assembly);
    await Promise.all(this.all.map((service) => service.settle?.()));
    this.services.cloudFront.admitViewers();
  }

  async stop(): Promise<void> {
    this.hungRegions.clear();
    for (const service of this.all) await service.stop?.();
    await this.gateway?.close();
  }
}
