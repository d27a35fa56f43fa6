import { useState } from 'preact/hooks';
import type { EditRequest, Link } from '../../core/api/schemas';
import { formatName, formatTarget } from '../format';
import { changesBetween, type Draft, draftOf } from '../links/draft';
import { DraftFields, DraftSections } from '../links/draft-fields';
import { hasCode, useAction } from '../requests';
import { linksHref } from '../route';
import { useSession } from '../session';
import { CopyButton } from '../ui/copy-button';
import { FormDialog } from '../ui/dialog';
import { Field } from '../ui/form';
import { Alert } from '../ui/states';
import { announce } from '../ui/toast';

interface EditProps {
  link: Link;
  onSave(changes: EditRequest): Promise<void>;
  onClose(): void;
}

function EditDialog({ link, onSave, onClose }: EditProps) {
  const [typed, setTyped] = useState<Partial<Draft>>({});
  const change = (fields: Partial<Draft>): void => setTyped((current) => ({ ...current, ...fields }));
  // After a conflict `link` is the newer one, so the fields that the user left alone show what they now hold.
  const draft = { ...draftOf(link), ...typed };
  return (
    <FormDialog
      title="Edit link"
      verb="Save"
      onClose={onClose}
      onSubmit={() => onSave(changesBetween(draftOf(link), draft))}
    >
      <Field label="Target URL" inputmode="url" required value={draft.url} onValue={(url) => change({ url })} />
      <div class="options">
        <DraftFields draft={draft} onChange={change} />
      </div>
      <div class="sections">
        <DraftSections draft={draft} onChange={change} />
      </div>
    </FormDialog>
  );
}

export function Actions({ link, etag, refresh }: { link: Link; etag: string; refresh(): Promise<void> }) {
  const { client, can } = useSession();
  const [dialog, setDialog] = useState<'edit' | 'block' | 'delete'>();
  const toggle = useAction();
  const close = (): void => setDialog(undefined);
  const { short_code: code, domain } = link;
  const blocked = link.status === 'blocked';

  /** Acts only on the link as the user saw it. If it has changed, shows the new one and lets them decide again. */
  const ifUnchanged = async (work: (ifMatch: string) => Promise<unknown>): Promise<void> => {
    try {
      await work(etag);
    } catch (error) {
      if (!hasCode(error, 'stale_version')) throw error;
      await refresh();
      throw new Error('Someone changed this link after you opened it, so nothing was done. Check it and try again.');
    }
  };
  const edit = async (changes: EditRequest, done: string): Promise<void> => {
    // A takedown must not be held up by an owner who keeps editing.
    if (changes.blocked || changes.disabled) await client.editUrl(code, changes, { domain });
    else await ifUnchanged((ifMatch) => client.editUrl(code, changes, { domain, ifMatch }));
    announce(`${done}. Visitors see the change within a minute.`);
    await refresh();
  };
  const remove = async (): Promise<void> => {
    await ifUnchanged((ifMatch) => client.deleteUrl(code, { domain, ifMatch }));
    announce(`Deleted ${formatName(link)}`);
    location.replace(linksHref());
  };
  const flip = () => toggle.run(() => edit({ disabled: !link.disabled }, link.disabled ? 'Enabled' : 'Disabled'));
  const unblock = () => toggle.run(() => edit({ blocked: false }, 'Unblocked'));

  return (
    <>
      <div class="actions">
        <CopyButton class="primary" text={link.short_url} what="the short URL" />
        {can(blocked ? 'admin' : 'update') && (
          <>
            <button type="button" onClick={() => setDialog('edit')}>
              Edit
            </button>
            <button type="button" aria-disabled={toggle.busy} onClick={flip}>
              {link.disabled ? 'Enable' : 'Disable'}
            </button>
          </>
        )}
        {can('admin') && (
          <button type="button" onClick={blocked ? unblock : () => setDialog('block')}>
            {blocked ? 'Unblock' : 'Block'}
          </button>
        )}
        {can('delete') && (
          <button type="button" class="danger" onClick={() => setDialog('delete')}>
            Delete
          </button>
        )}
      </div>
      <Alert error={toggle.error} />
      {dialog === 'edit' && <EditDialog link={link} onClose={close} onSave={(changes) => edit(changes, 'Saved')} />}
      {dialog === 'block' && (
        <FormDialog
          title="Block this link?"
          verb="Block"
          danger
          onClose={close}
          onSubmit={() => edit({ blocked: true }, 'Blocked')}
        >
          <p>
            It stops redirecting, and its owner can neither edit it nor use its code again. An admin can unblock it.
          </p>
        </FormDialog>
      )}
      {dialog === 'delete' && (
        <FormDialog title="Delete this link?" verb="Delete" danger onClose={close} onSubmit={remove}>
          <p class="quoted clipped">{formatTarget(link.original_url)}</p>
          <p>Its target, title, tags and clicks are erased for good. To stop it for a while, disable it instead.</p>
        </FormDialog>
      )}
    </>
  );
}
