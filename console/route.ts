import { useEffect, useState } from 'preact/hooks';
import type { Link } from '../core/api/schemas';

export interface Filter {
  readonly q?: string;
  readonly tag?: string;
  readonly created_by?: string;
  readonly domain?: string;
}

/** What names a link. Without a domain it is in the default namespace. */
export type LinkName = Pick<Link, 'short_code'> & Partial<Pick<Link, 'domain'>>;

/** Routes live in the fragment, so that what someone searches for reaches no access log. */
export type Route = { page: 'links'; filter: Filter } | { page: 'link'; name: LinkName } | { page: 'keys' };

export const KEYS_HREF = '#/keys';

function href(path: string, parameters: object): string {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return query ? `${path}?${query}` : path;
}

/** One code can be on several domains, so this also serves as a link's key. */
export const linkHref = ({ short_code, domain }: LinkName): string => href('#/link', { code: short_code, domain });

export const linksHref = (filter: Filter = {}): string => href('#/', filter);

function currentRoute(): Route {
  const [path, ...query] = location.hash.split('?');
  const parameters = new URLSearchParams(query.join('?'));
  const [code, domain, q, tag, created_by] = ['code', 'domain', 'q', 'tag', 'created_by'].map(
    (name) => parameters.get(name) || undefined,
  );
  if (path === KEYS_HREF) return { page: 'keys' };
  if (path === '#/link' && code) return { page: 'link', name: { short_code: code, domain } };
  return { page: 'links', filter: { q, tag, created_by, domain } };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
