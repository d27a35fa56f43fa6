import { idOf } from '../../core/links/id';

const DOMAIN = 'brand.example.com';

/** The default namespace and one more. A history names each link by its key, as the table does. */
export const TWO_NAMESPACES = {
  domain: {
    names: ['go.example.com'],
    certificate: { certificateArn: 'arn:aws:acm:us-east-1:000000000000:certificate/example' },
  },
  namespaces: [{ id: 'brand', names: [DOMAIN] }],
};

export const DOMAINS = [undefined, DOMAIN];

export const keyFor = (code, domain) => (code && domain ? `brand:${code}` : code);

export function addressOf(key) {
  const { namespace, code } = idOf(key);
  return { code, domain: namespace ? DOMAIN : undefined };
}

/** CloudFront keeps only the canonical spelling, so the other one reaches the tables each time. */
export function open(stack, key, { from, canonical }) {
  const { code, domain } = addressOf(key);
  return stack.get(`/${code}${canonical ? '' : '/'}`, { from, headers: domain && { host: domain } });
}
