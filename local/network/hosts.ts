const AWS_HOST = /([a-z0-9-]+)\.([a-z]{2}(?:-[a-z]+)+-\d)\.amazonaws\.com(?::443)?$/;
/** A global service has no region in its name, and is signed for us-east-1. */
const GLOBAL_HOST = /^(cloudfront)\.amazonaws\.com(?::443)?$/;

export function serviceAt(host: string): { service: string; region: string } | undefined {
  const [, service, region = 'us-east-1'] = AWS_HOST.exec(host) ?? GLOBAL_HOST.exec(host) ?? [];
  return service ? { service, region } : undefined;
}
