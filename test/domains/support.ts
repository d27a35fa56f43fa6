import { AGENTS } from '../clicks/support';
import { eventually } from '../support/pace';
import { TWO_REGIONS } from '../support/regions';

export const [MAIN, BRAND, BRAND_TOO, GO] = ['example.com', 'brand.example', 'www.brand.example', 'go.example.com'];

const certificateArn = 'arn:aws:acm:us-east-1:111122223333:certificate/1234abcd-12ab-34cd-56ef-1234567890ab';
export const domainWith = (...names) => ({ names, certificate: { certificateArn } });

export const at = (path) => `https://example.org/${path}`;

/** The default namespace, a brand with pages of its own, and go-links that only one owner may make. */
export const COMPANY = {
  ...TWO_REGIONS,
  domain: domainWith(MAIN),
  redirects: { root: at('main-home') },
  namespaces: [
    {
      id: 'brand',
      names: [BRAND, BRAND_TOO],
      redirects: { root: at('brand-home'), unknown: at('brand-unknown'), gone: at('brand-gone') },
    },
    { id: 'go', names: [GO], foldCase: true, owners: ['it'] },
  ],
};

/** A deployment as the people on its domains see it. */
export function onDomains(stack) {
  const open = (host, path, from?) => stack.get(path, { from, headers: { host, 'user-agent': AGENTS[0][0] } });
  const api = (method, domain, code, body?, options?) =>
    stack.call(method, `/urls/${encodeURI(code)}?domain=${domain}`, body, options);
  return {
    open,
    api,
    link: (domain, alias, path, fields = {}) => stack.create(at(path), { domain, alias, ...fields }),

    /** A target, or else a status. A cold start on a busy machine can give a 503, which says nothing of either. */
    answer: (host, path, from?) =>
      eventually(async () => {
        const { status, location } = await open(host, path, from);
        if (status === 503) throw new Error(`${host}${path} is unavailable.`);
        return location ?? status;
      }, 20_000),

    expectHit: (host, path, target, from?) =>
      eventually(async () => {
        const { location, headers } = await open(host, path, from);
        expect([host, location, headers['x-cache']]).toEqual([host, target, 'Hit from cloudfront']);
      }, 20_000),
  };
}
