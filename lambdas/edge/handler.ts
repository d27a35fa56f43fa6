import type { CloudFrontRequest, CloudFrontRequestEvent, CloudFrontResultResponse } from 'aws-lambda';
import { readVisit } from '../../core/codes/code';
import type { Destination } from '../../core/links/destination';
import { answerFor, UNKNOWN_SECONDS } from '../../core/links/resolve';
import { LOOK_UP_MS } from '../../core/wiring/read';
import { type EdgeSettings, edgeSettings } from '../../core/wiring/settings';
import { countFallback, reportFallbacks } from './fallbacks';
import { FILES } from './files';
import { log } from './log';
import { lookUp } from './lookup';
import { pageResponse, redirectResponse } from './response';

const here = process.env.AWS_REGION ?? '';

async function find(code: string, settings: EdgeSettings): Promise<Destination | undefined> {
  const deadline = Date.now() + LOOK_UP_MS;
  try {
    return await lookUp(code, here, settings, (source, error) => {
      log('WARN', 'A link source failed', error, { source, short_code: code });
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
  // The deployment's own redirects are 307s, so that an access log can tell them from clicks.
  const { rootUrl, unknownUrl, goneUrl } = settings;
  if (uri === '/' && rootUrl) return redirectResponse(307, rootUrl, UNKNOWN_SECONDS);

  const visit = readVisit(uri);
  if (visit.code === undefined) {
    return visit.status === 404 && unknownUrl
      ? redirectResponse(307, unknownUrl, 0)
      : pageResponse(visit.status, 0, visit.cause);
  }
  const answer = answerFor(await find(visit.code, settings), Date.now(), settings.cacheSeconds);
  const keepSeconds = visit.canonical ? answer.keepSeconds : 0;
  if (answer.status === 302) return redirectResponse(302, answer.location, keepSeconds);
  const elsewhere = answer.status === 404 ? unknownUrl : goneUrl;
  if (elsewhere) return redirectResponse(307, elsewhere, keepSeconds);
  // CloudFront keeps no 410, so the header would bind only other caches, which no purge reaches.
  return pageResponse(answer.status, answer.status === 410 ? 0 : keepSeconds);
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
