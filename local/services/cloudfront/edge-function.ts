import { randomUUID } from 'node:crypto';
import type { CloudFrontHeaders, CloudFrontRequest, CloudFrontResultResponse } from 'aws-lambda';
import { type HttpRequest, type HttpResponse, splitUrl } from '../../network/http';
import type { DeployedFunction } from '../../runtime/function';
import type { Iam } from '../iam/service';
import { errorPage } from './error-page';

/** A request on its way from the cache to an origin. */
export interface OriginRequest extends HttpRequest {
  viewerAddress: string;
  domain: string;
  customHeaders: Record<string, string>;
}

export const DISALLOWED =
  /^(connection|expect|keep-alive|proxy-.*|trailer|upgrade|x-accel-.*|x-amz-cf-.*|x-amzn-(auth|cf-.*|errortype|fle-profile|header-.*|lambda-integration-tag|requestid)|x-cache|x-edge-.*|x-forwarded-proto|x-real-ip)$/;
const READ_ONLY = /^(content-length|transfer-encoding|via)$/;
const MAX_RESPONSE_BYTES = 1024 * 1024;
const MAX_EXPOSED_BYTES = 1024 * 1024;
const MAX_HEADER_BYTES = 20_480;

/** What CloudFront checks when a function is attached to a behaviour. */
export function checkEdgeFunction(
  { definition: { properties, stack }, version, arn }: DeployedFunction,
  iam: Iam,
): void {
  const faults = {
    'is not in us-east-1': stack.region !== 'us-east-1',
    'is not a numbered version': version === '$LATEST',
    'has environment variables': Object.keys(properties.Environment?.Variables ?? {}).length > 0,
    'is in a VPC': properties.VpcConfig,
    'runs on arm64': properties.Architectures?.includes('arm64'),
    'is traced with X-Ray': properties.TracingConfig?.Mode === 'Active',
    'has a timeout of over 30 s': (properties.Timeout ?? 0) > 30,
    'has a role that edgelambda.amazonaws.com cannot assume': !iam.trusts(properties.Role, 'edgelambda.amazonaws.com'),
  };
  const fault = Object.entries(faults).find(([, found]) => found);
  if (fault) throw new Error(`${arn} cannot run at the edge: it ${fault[0]}`);
}

function toEdgeHeaders(headers: Record<string, string>): CloudFrontHeaders {
  return Object.fromEntries(Object.entries(headers).map(([key, value]) => [key, [{ key, value }]]));
}

/** Throws on a header that the function may not set. It may pass back those in `given` unchanged. */
function fromEdgeHeaders(headers: CloudFrontHeaders = {}, given: Record<string, string> = {}): Record<string, string> {
  const entries = Object.entries(headers).map(([spelling, values]) => {
    const name = spelling.toLowerCase();
    const wellFormed = ({ key = name, value }: { key?: string; value: unknown }) =>
      key.toLowerCase() === name && typeof value === 'string' && /^[\t\x20-\x7e\x80-\xff]*$/.test(value);
    if (!Array.isArray(values) || !values.every(wellFormed)) throw new Error(`The header ${name} is malformed.`);
    const value = values.map((header) => header.value).join(', ');
    if (value !== given[name] && (DISALLOWED.test(name) || READ_ONLY.test(name))) {
      throw new Error(`The function tried to add or change the disallowed or read-only header ${name}.`);
    }
    return [name, value];
  });
  if (entries.flat().join('').length > MAX_HEADER_BYTES) throw new Error('The headers are too large.');
  return Object.fromEntries(entries);
}

function generatedResponse(result: CloudFrontResultResponse): HttpResponse {
  if (typeof result.status !== 'string' || !/^[2-5]\d\d$/.test(result.status)) {
    throw new Error('The status must be a string from 200 to 599.');
  }
  const headers = fromEdgeHeaders(result.headers);
  const body = Buffer.from(result.body ?? '', result.bodyEncoding === 'base64' ? 'base64' : 'utf8');
  if (result.status === '204' && body.length > 0) throw new Error('A 204 cannot have a body.');
  if (body.length + JSON.stringify(headers).length > MAX_RESPONSE_BYTES) throw new Error('The response is over 1 MB.');
  return { status: Number(result.status), headers, body };
}

function rewrittenRequest(result: CloudFrontRequest, original: OriginRequest): OriginRequest {
  const origin = result.origin?.custom;
  if (!origin || !/^[a-z\d.-]{1,253}$/i.test(origin.domainName)) throw new Error('The origin is invalid.');
  if (!result.uri.startsWith('/')) throw new Error('The URI must start with a slash.');
  const headers = fromEdgeHeaders(result.headers, original.headers);
  const customHeaders = fromEdgeHeaders(origin.customHeaders);
  const twice = Object.keys(customHeaders).find((name) => name in headers);
  if (twice) throw new Error(`The header ${twice} is both a request header and an origin custom header.`);
  const url = result.querystring ? `${result.uri}?${result.querystring}` : result.uri;
  return { ...original, url, headers, customHeaders, domain: origin.domainName };
}

function exposedBody(body: Buffer): CloudFrontRequest['body'] {
  const data = body.toString('base64', 0, MAX_EXPOSED_BYTES);
  return { action: 'read-only', encoding: 'base64', data, inputTruncated: body.length > MAX_EXPOSED_BYTES };
}

/** Runs an origin-request trigger, which either answers or gives the request that the origin is to get. */
export async function runOriginRequest(
  edge: DeployedFunction,
  region: string,
  distribution: { distributionId: string; distributionDomainName: string },
  request: OriginRequest,
  includeBody = false,
): Promise<HttpResponse | OriginRequest> {
  const { path, query } = splitUrl(request.url);
  const config = { ...distribution, eventType: 'origin-request', requestId: randomUUID() };
  const edgeRequest: CloudFrontRequest = {
    clientIp: request.viewerAddress,
    method: request.method,
    uri: path,
    querystring: query,
    headers: toEdgeHeaders(request.headers),
    ...(includeBody && { body: exposedBody(request.body) }),
    origin: {
      custom: {
        domainName: request.domain,
        customHeaders: toEdgeHeaders(request.customHeaders),
        path: '',
        port: 443,
        protocol: 'https',
        keepaliveTimeout: 5,
        readTimeout: 30,
        sslProtocols: ['TLSv1.2'],
      },
    },
  };
  const outcome = await edge.invoke(JSON.stringify({ Records: [{ cf: { config, request: edgeRequest } }] }), region);
  if (outcome.failed) return errorPage(503, 'The Lambda function failed or timed out.', 'LambdaExecutionError');
  try {
    const result = JSON.parse(outcome.payload);
    return result.uri === undefined ? generatedResponse(result) : rewrittenRequest(result, request);
  } catch (error) {
    return errorPage(
      502,
      `The Lambda function's result is invalid. ${(error as Error).message}`,
      'LambdaValidationError',
    );
  }
}
