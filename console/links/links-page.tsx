import { useEffect, useRef, useState } from 'preact/hooks';
import type { Link } from '../../core/api/schemas';
import { type Filter, linksHref } from '../route';
import { useSession } from '../session';
import { Select } from '../ui/form';
import { Icon } from '../ui/icon';
import { Page } from '../ui/page';
import { Empty } from '../ui/states';
import { LinkList } from './link-list';
import { Shorten } from './shorten';

const TYPING_MS = 250;

function SearchBox({ filter }: { filter: Filter }) {
  const { q = '' } = filter;
  const [text, setText] = useState(q);
  const sent = useRef(q);
  // The address can change by other means, such as the back button.
  useEffect(() => {
    if (q !== sent.current) setText(q);
    sent.current = q;
  }, [q]);
  useEffect(() => {
    const timer = setTimeout(() => {
      if (text.trim() === sent.current) return;
      sent.current = text.trim();
      location.replace(linksHref({ ...filter, q: sent.current }));
    }, TYPING_MS);
    return () => clearTimeout(timer);
  }, [text, filter]);

  return (
    <search class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label="Search links"
        placeholder="Search code, target or title"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </search>
  );
}

function DomainFilter({ filter }: { filter: Filter }) {
  const { domain = '' } = filter;
  // The address may name a domain on which the key has links, but can make no more.
  const options = [...new Set([...useSession().domains, domain])].filter(Boolean);
  if (options.length < 2) return null;
  return (
    <Select
      label="Filter by domain"
      none="All domains"
      value={domain}
      options={options}
      onValue={(chosen) => location.replace(linksHref({ ...filter, domain: chosen }))}
    />
  );
}

function Narrowing({ label, value, without }: { label: string; value?: string; without: Filter }) {
  if (!value) return null;
  return (
    <a class="tag" href={linksHref(without)} aria-label={`Clear the filter ${label}: ${value}`}>
      {label}: <bdi>{value}</bdi>
      <Icon name="close" />
    </a>
  );
}

export function LinksPage({ filter }: { filter: Filter }) {
  const { can } = useSession();
  const [made, setMade] = useState<Link[]>([]);
  return (
    <Page title="Links">
      {can('create') && <Shorten onCreate={(link) => setMade((links) => [link, ...links])} />}
      <div class="heading">
        <h1>Links</h1>
        <Narrowing label="Tag" value={filter.tag} without={{ ...filter, tag: undefined }} />
        <Narrowing label="Owner" value={filter.created_by} without={{ ...filter, created_by: undefined }} />
        {can('read') && <DomainFilter filter={filter} />}
        {can('read') && <SearchBox filter={filter} />}
      </div>
      <div class="card flush">
        {can('read') ? (
          <LinkList key={linksHref(filter)} filter={filter} made={made} />
        ) : (
          <Empty title="This key cannot list links">
            That takes the read scope.{can('create') && ' Copy each short URL when you make it.'}
          </Empty>
        )}
      </div>
    </Page>
  );
}
