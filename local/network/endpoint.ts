import { type HttpRequest, type HttpResponse, json } from './http';

/** What a request asks of a service, in IAM's terms. */
export interface Operation {
  action: string;
  /** Each one must be allowed. */
  resources: string[];
  /** The condition keys that the request itself supplies. */
  context?: Record<string, string>;
  /** The KMS key that the service decrypts with in the caller's name. */
  keyArn?: string;
  input: unknown;
  perform(): HttpResponse | Promise<HttpResponse>;
}

export interface SignedEndpoint {
  /** The JSON protocols refuse a caller with 400, the REST ones with 403. */
  refusalStatus: 400 | 403;
  parse(request: HttpRequest, region: string, account: string): Operation;
}

/** An endpoint whose URLs are their own authorisation. */
export interface PresignedEndpoint {
  answer(request: HttpRequest): HttpResponse;
}

export type Endpoint = SignedEndpoint | PresignedEndpoint;

/** An error in the shape that both the JSON and the REST protocols of the SDK understand. */
export function awsError(status: number, type: string, message: string): HttpResponse {
  return json(status, { __type: type, message }, { 'x-amzn-errortype': type });
}

const xmlError = (code: string, message: string) => `<Error><Code>${code}</Code><Message>${message}</Message></Error>`;

/** How each service refuses a caller that is too fast. DynamoDB's is that of an on-demand table. */
export function throttled(service: string): HttpResponse {
  const headers = { 'content-type': 'application/xml' };
  switch (service) {
    case 'dynamodb':
      return json(400, {
        __type: 'com.amazonaws.dynamodb.v20120810#ThrottlingException',
        message: 'Throughput exceeds the current capacity of your table or index.',
      });
    case 'lambda':
      return awsError(429, 'TooManyRequestsException', 'Rate Exceeded.');
    case 's3':
      return { status: 503, headers, body: xmlError('SlowDown', 'Please reduce your request rate.') };
    case 'cloudfront':
      return {
        status: 400,
        headers,
        body: `<ErrorResponse>${xmlError('Throttling', 'Rate exceeded')}</ErrorResponse>`,
      };
    default:
      return awsError(400, 'ThrottlingException', 'Rate exceeded');
  }
}

export function targetOf({ headers }: HttpRequest): string {
  return headers['x-amz-target']?.split('.').at(-1) ?? '';
}
