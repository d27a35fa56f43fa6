import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { Account } from '../account';
import { NotModelledError } from '../assembly/resource';
import type { Call } from './calls';
import { awsError, type SignedEndpoint, throttled } from './endpoint';
import { type HttpRequest, type HttpResponse, readRequest, writeResponse } from './http';
import { type Listener, listen } from './listener';

type Answer = HttpResponse | 'none' | 'reset';

const AWS_HOST = /([a-z0-9-]+)\.([a-z]{2}(?:-[a-z]+)+-\d)\.amazonaws\.com(?::443)?$/;
/** A global service has no region in its name, and is signed for us-east-1. */
const GLOBAL_HOST = /^(cloudfront)\.amazonaws\.com(?::443)?$/;
const SIGNATURE_LIFETIME_SECONDS = 300;

async function answerSigned(
  account: Account,
  endpoint: SignedEndpoint,
  request: HttpRequest,
  { service, region, connection }: Pick<Call, 'service' | 'region' | 'connection'>,
): Promise<Answer> {
  const { iam } = account.services;
  const caller = iam.authenticate(request, service, region, SIGNATURE_LIFETIME_SECONDS);
  if ('refusal' in caller) return awsError(endpoint.refusalStatus, caller.refusal, caller.message);

  const { action, resources, context, keyArn, input, perform } = endpoint.parse(request, region, caller.account);
  const denied = resources.find((resource) => !iam.allows(caller, action, resource, 'code', context));
  const resource = denied ?? resources[0] ?? '*';
  const call = { function: caller.function, region, service, action, resource, input, allowed: !denied, connection };
  account.calls.announce(call);
  if (denied) {
    const message = `User: ${caller.role} is not authorized to perform: ${action} on resource: ${denied}`;
    return awsError(endpoint.refusalStatus, 'AccessDeniedException', message);
  }
  if (keyArn && !iam.mayDecrypt(caller, keyArn, service, region)) {
    const message = `User: ${caller.role} is not authorized to perform: kms:Decrypt on resource: ${keyArn}`;
    return awsError(endpoint.refusalStatus, 'AccessDeniedException', message);
  }

  const fault = account.deadRegions.has(region) ? 'fail' : account.calls.faultFor(call);
  if (fault === 'fail') return awsError(500, 'InternalServerError', 'Internal server error');
  if (fault === 'throttle') return throttled(service);
  if (fault === 'hang') return 'none';
  if (typeof fault === 'object' && 'holdRequest' in fault) await Promise.allSettled([fault.holdRequest]);
  const response = await perform();
  if (fault === 'lose-answer') return 'reset';
  if (fault && 'holdAnswer' in fault) await Promise.allSettled([fault.holdAnswer]);
  return response;
}

async function answer(account: Account, request: HttpRequest, connection?: number): Promise<Answer> {
  const host = request.headers.host ?? '';
  const [, service = '', region = 'us-east-1'] = AWS_HOST.exec(host) ?? GLOBAL_HOST.exec(host) ?? [];
  const endpoint = account.endpoints[`${host.split('.')[0]}.${service}`] ?? account.endpoints[service];
  if (!endpoint) throw new NotModelledError(`The host ${host}`);
  return 'answer' in endpoint
    ? endpoint.answer(request)
    : answerSigned(account, endpoint, request, { service, region, connection });
}

/** The one TLS server behind every AWS host name. `Host` gives the service and region, the signature the caller. */
export function openGateway(account: Account): Promise<Listener> {
  const serve = async (message: IncomingMessage, target: ServerResponse) => {
    const response = await readRequest(message)
      .then((request) => answer(account, request, message.socket.remotePort))
      .catch((error: Error) => awsError(400, 'LocalRunnerException', error.message));
    if (response === 'reset') target.destroy();
    else if (response !== 'none') writeResponse(target, response);
  };
  const server = createServer(
    {
      SNICallback: (host, done) =>
        account.authority.keyPairFor(host).then((pair) => done(null, createSecureContext(pair)), done),
    },
    serve,
  );
  return listen(server);
}
