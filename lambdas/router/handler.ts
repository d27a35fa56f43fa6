import type { CloudFrontRequest, CloudFrontRequestEvent } from 'aws-lambda';
import { nearestFirst } from '../../core/regions/nearest';
import { routerSettings } from '../../core/wiring/settings';

/** Sends an API call to the nearest region. An origin group cannot, since it fails over only for reads. */
export async function handler(event: CloudFrontRequestEvent): Promise<CloudFrontRequest> {
  const request = event.Records[0]?.cf.request;
  const origin = request?.origin?.custom;
  if (!request || !origin) throw new Error('The event holds no request to a custom origin.');

  const { apiHosts } = routerSettings.read((name) => origin.customHeaders[name]?.[0]?.value);
  const [nearest = ''] = nearestFirst(process.env.AWS_REGION ?? '', Object.keys(apiHosts));
  const host = apiHosts[nearest] ?? origin.domainName;
  return {
    ...request,
    origin: { custom: { ...origin, domainName: host, customHeaders: {} } },
    headers: { ...request.headers, host: [{ key: 'Host', value: host }] },
  };
}
