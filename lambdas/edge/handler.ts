import type { CloudFrontRequest, CloudFrontRequestEvent, CloudFrontResultResponse } from 'aws-lambda';
import { candidatesFor } from '../../core/codes/path';
import { type Namespace, namespaceAt } from '../../core/links/namespaces';
import { resolve, UNKNOWN_SECONDS } from '../../core/links/resolve';
import { edgeSettings, NAMESPACES_FILE } from '../../core/wiring/settings';
import { bundledFile } from '../aws/bundled-file';
import { FILES } from './files';
import { findLink } from './find';
import { log } from './log';
import { pageResponse, redirectResponse } from './response';

let namespaces: readonly Namespace[] | undefined;

async function respond({ uri, headers, origin }: CloudFrontRequest): Promise<CloudFrontResultResponse> {
  const file = FILES.get(uri);
  if (file) return file;
  const settings = edgeSettings.read((name) => origin?.custom?.customHeaders[name]?.[0]?.value);
  namespaces ??= settings.hasNamespaces ? bundledFile<Namespace[]>(NAMESPACES_FILE) : [];
  const { id, foldCase, pages = settings } = namespaceAt(headers.host?.[0]?.value ?? '', namespaces);
  if (uri === '/' && pages.rootUrl) return redirectResponse(307, pages.rootUrl, UNKNOWN_SECONDS);

  const candidates = candidatesFor(uri, foldCase);
  if (!candidates) return pageResponse(400, 0);
  const found = await findLink(id, candidates, settings);
  const { canonical = false, rest } = found?.candidate ?? candidates[0] ?? {};
  const answer = resolve(found?.link, { canonical, rest, pages, cacheSeconds: settings.cacheSeconds }, Date.now());
  if ('location' in answer) return redirectResponse(answer.status, answer.location, answer.keepSeconds);
  // The usual advice for an unknown link is about its capitals.
  const isCaseNoMatter = answer.status === 404 && (foldCase || candidates.length === 0);
  return pageResponse(
    answer.status,
    answer.keepSeconds,
    isCaseNoMatter ? 'There is no link at this address.' : undefined,
  );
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
