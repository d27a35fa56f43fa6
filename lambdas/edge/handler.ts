import type { CloudFrontRequest, CloudFrontRequestEvent, CloudFrontResultResponse } from 'aws-lambda';
import { readVisit } from '../../core/codes/code';
import type { Destination } from '../../core/links/destination';
import { DEFAULT_NAMESPACE, keyOf, type LinkKey } from '../../core/links/id';
import { resolve, UNKNOWN_SECONDS } from '../../core/links/resolve';
import { LOOK_UP_MS } from '../../core/wiring/read';
import { type EdgeSettings, edgeSettings } from '../../core/wiring/settings';
import { countFallback, reportFallbacks } from './fallbacks';
import { FILES } from './files';
import { log } from './log';
import { lookUp } from './lookup';
import { pageResponse, redirectResponse } from './response';

const here = process.env.AWS_REGION ?? '';

async function find(key: LinkKey, settings: EdgeSettings): Promise<Destination | undefined> {
  const deadline = Date.now() + LOOK_UP_MS;
  try {
    return await lookUp(key, here, settings, (source, error) => {
      log('WARN', 'A link source failed', error, { source, short_code: key });
      countFallback();
    });
  } finally {
    await reportFallbacks(settings.deployment, deadline - Date.now());
  }
}

async function respond({ uri, origin }: CloudFrontRequest): Promise<CloudFrontResultResponse> {
  const file = FILES.get(uri);
  if (file) return file;
  const settings = edgeSettings.read((name) => origin?.custom?.customHeaders[name]?.[0]?.value);
  if (uri === '/' && settings.rootUrl) return redirectResponse(307, settings.rootUrl, UNKNOWN_SECONDS);

  const path = readVisit(uri);
  if (path.code === undefined && path.status === 400) return pageResponse(400, 0, path.cause);
  const isCode = path.code !== undefined;
  const link = isCode ? await find(keyOf({ namespace: DEFAULT_NAMESPACE, code: path.code }), settings) : undefined;
  const answer = resolve(link, { ...settings, canonical: isCode && path.canonical }, Date.now());
  return 'location' in answer
    ? redirectResponse(answer.status, answer.location, answer.keepSeconds)
    : pageResponse(answer.status, answer.keepSeconds, isCode ? undefined : path.cause);
}

/** Runs on origin requests, so CloudFront caches what it returns and a hit runs no code. */
export async function handler(event: CloudFrontRequestEvent): Promise<CloudFrontResultResponse> {
  try {
    const [record] = event.Records;
    if (!record) throw new Error('The event holds no request.');
    return await respond(record.cf.request);
  } catch (error) {
    log('ERROR', 'A visit failed', error);
    return pageResponse(503, 0);
  }
}
