import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import {
  type CodeCaches,
  failure,
  type Invocation,
  type Outcome,
  type Route,
  type WorkerMessage,
  type WorkerSetup,
} from './protocol';

export const WORKER_BUNDLE = join(__dirname, '../../dist/local/worker.js');
const INIT_TIMEOUT_MS = 30_000;
/** Node calls the `import()` of a bundle that `loadBundle` compiled experimental. */
const execArgv = ['--disable-warning=ExperimentalWarning'];

const codeCaches: CodeCaches = new Map();

export interface InstanceSpec extends Pick<WorkerSetup, 'module' | 'exportName' | 'certificateAuthority'> {
  arn: string;
  environment: Record<string, string>;
  timeoutMs: number;
  routes(): Route[];
  roundTripMs(): number;
  log(text: string): void;
}

/** One execution environment: a worker thread that takes one call at a time. */
export class Instance {
  alive = true;
  private ready = false;
  private readonly worker: Worker;
  private readonly port: MessagePort;
  private readonly doorbell = new Int32Array(new SharedArrayBuffer(4));
  private call?: { payload: string; resolve(outcome: Outcome): void };
  private timer?: NodeJS.Timeout;

  constructor(private readonly spec: InstanceSpec) {
    const { port1, port2 } = new MessageChannel();
    const { module, exportName, certificateAuthority } = spec;
    const workerData: WorkerSetup = {
      module,
      exportName,
      certificateAuthority,
      codeCaches,
      port: port2,
      doorbell: this.doorbell,
    };
    this.port = port1.on('message', (message: WorkerMessage) => this.receive(message));
    this.worker = new Worker(WORKER_BUNDLE, { workerData, transferList: [port2], env: spec.environment, execArgv })
      .on('error', (error) => this.kill(failure('Runtime.Unknown', String(error?.message ?? error))))
      .on('exit', (code) => this.kill(failure('Runtime.ExitError', `Runtime exited with status ${code}`)));
    this.killAfter(INIT_TIMEOUT_MS);
  }

  invoke(payload: string): Promise<Outcome> {
    return new Promise((resolve) => {
      this.call = { payload, resolve };
      if (this.ready) this.dispatch(payload);
    });
  }

  async kill(outcome = failure('Runtime.ExitError', 'Runtime exited with error: signal: killed')): Promise<void> {
    this.alive = false;
    this.settle(outcome);
    await this.worker.terminate();
    this.port.close();
  }

  private receive(message: WorkerMessage): void {
    if (message.kind === 'log') this.spec.log(message.text);
    else if (message.kind === 'compiled') codeCaches.set(message.hash, message.cache);
    else if (message.kind === 'outcome') this.settle(message.outcome);
    else {
      this.ready = true;
      if (this.call) this.dispatch(this.call.payload);
    }
  }

  /** The timeout starts here, because Lambda does not count loading the bundle against it. */
  private dispatch(payload: string): void {
    const { arn, timeoutMs } = this.spec;
    const deadline = Date.now() + timeoutMs;
    const network = { routes: this.spec.routes(), roundTripMs: this.spec.roundTripMs() };
    this.killAfter(timeoutMs);
    this.port.postMessage({
      payload,
      requestId: randomUUID(),
      invokedArn: arn,
      deadline,
      ...network,
    } satisfies Invocation);
    Atomics.store(this.doorbell, 0, 1);
    Atomics.notify(this.doorbell, 0);
  }

  private killAfter(ms: number): void {
    clearTimeout(this.timer);
    const message = `Task timed out after ${(ms / 1000).toFixed(2)} seconds`;
    this.timer = setTimeout(() => this.kill(failure('Sandbox.Timedout', message)), ms);
  }

  private settle(outcome: Outcome): void {
    clearTimeout(this.timer);
    if (this.call && outcome.failed) this.spec.log(`ERROR Invoke Error ${outcome.payload}`);
    this.call?.resolve(outcome);
    this.call = undefined;
  }
}
