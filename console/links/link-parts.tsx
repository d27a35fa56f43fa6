import type { Link } from '../../core/api/schemas';
import { linksHref } from '../route';

export function ShortUrl({ link }: { link: Link }) {
  return (
    <>
      <span class="host">{new URL(link.short_url).host}</span>
      <span class="slash">/</span>
      <wbr />
      <bdi>{link.short_code}</bdi>
    </>
  );
}

export const Status = ({ link }: { link: Link }) => <span class={`status ${link.status}`}>{link.status}</span>;

export function Tags({ link }: { link: Link }) {
  return (
    <div class="tags">
      {link.tags.map((tag) => (
        <a key={tag} class="tag" href={linksHref({ tag })}>
          <bdi>{tag}</bdi>
        </a>
      ))}
    </div>
  );
}
