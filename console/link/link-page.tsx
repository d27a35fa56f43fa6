import type { Link } from '../../core/api/schemas';
import { PLACEHOLDER } from '../../core/links/forward-path';
import { formatMoment, formatName, formatTarget } from '../format';
import { ShortUrl, Status, Tags } from '../links/link-parts';
import { hasCode, useLoad } from '../requests';
import { type LinkName, linksHref } from '../route';
import { useSession } from '../session';
import { StatsPanel } from '../stats/stats-panel';
import { Icon } from '../ui/icon';
import { Page } from '../ui/page';
import { Alert, Empty, Loading } from '../ui/states';
import { Actions } from './actions';
import { QrCode } from './qr-code';

const STOPPED: Readonly<Record<string, string>> = {
  blocked: 'An admin has blocked this link, and only an admin can change it.',
  disabled: 'This link is disabled.',
  expired: 'This link has expired. A later expiry brings it back.',
};

function Target({ link }: { link: Link }) {
  const text = formatTarget(link.original_url);
  // A link is blocked because its target is dangerous to open.
  if (link.status === 'blocked' || !/^https?:\/\//i.test(text)) return <>{text}</>;
  return (
    <a href={link.original_url} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
}

function Forwarding({ link }: { link: Link }) {
  if (!link.forward_path) return <>Not forwarded</>;
  const place = link.original_url.includes(PLACEHOLDER)
    ? `replaces ${PLACEHOLDER} in the target`
    : "is added to the target's path";
  return (
    <>
      What follows <bdi>{link.short_code}/</bdi> {place}
    </>
  );
}

function Facts({ link }: { link: Link }) {
  const { can } = useSession();
  const owner = <bdi>{link.created_by}</bdi>;
  return (
    <dl class="card facts">
      <dt>Target</dt>
      <dd>
        <Target link={link} />
      </dd>
      <dt>Path</dt>
      <dd>
        <Forwarding link={link} />
      </dd>
      <dt>Tags</dt>
      <dd>{link.tags.length > 0 ? <Tags link={link} /> : 'None'}</dd>
      <dt>Expires</dt>
      <dd>{link.expires_at ? formatMoment(link.expires_at) : 'Never'}</dd>
      <dt>Owner</dt>
      <dd>{can('admin') ? <a href={linksHref({ created_by: link.created_by })}>{owner}</a> : owner}</dd>
      <dt>Created</dt>
      <dd>{formatMoment(link.created_at)}</dd>
      <dt>Changed</dt>
      <dd>{link.updated_at === link.created_at ? 'Never' : formatMoment(link.updated_at)}</dd>
    </dl>
  );
}

function Details({ name }: { name: LinkName }) {
  const { client } = useSession();
  const read = ({ short_code, domain }: LinkName, signal?: AbortSignal) =>
    client.getUrlWithEtag(short_code, { domain, signal });
  const { value, error, reload, set } = useLoad((signal) => read(name, signal), []);
  if (!value) {
    return (
      <div class="card flush">
        <h1 class="unseen">{formatName(name)}</h1>
        {hasCode(error, 'not_found') ? (
          <Empty title="There is no such link">It may have been deleted, or belong to another owner.</Empty>
        ) : error ? (
          <Alert error={error} onRetry={reload} />
        ) : (
          <Loading what="the link" />
        )}
      </div>
    );
  }

  const { link } = value;
  return (
    <>
      <div class="heading link-heading">
        <div>
          <h1 class="short">
            <ShortUrl link={link} />
          </h1>
          <p>
            <Status link={link} /> {link.title && <bdi>{link.title}</bdi>}
          </p>
        </div>
        <Actions {...value} refresh={async () => set(await read(link))} />
      </div>
      {STOPPED[link.status] && <p class="note">{STOPPED[link.status]} Visitors are not sent to the target.</p>}
      <div class="overview">
        <Facts link={link} />
        <QrCode link={link} />
      </div>
      <StatsPanel link={link} />
    </>
  );
}

export function LinkPage({ name }: { name: LinkName }) {
  return (
    <Page title={formatName(name)}>
      <a class="back" href={linksHref()}>
        <Icon name="back" />
        All links
      </a>
      <Details name={name} />
    </Page>
  );
}
