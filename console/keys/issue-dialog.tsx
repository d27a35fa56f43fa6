import { useState } from 'preact/hooks';
import type { Scope } from '../../core/access/key';
import type { NewKey } from '../../core/api/schemas';
import { fromLocalInput } from '../format';
import { useSession } from '../session';
import { FormDialog } from '../ui/dialog';
import { Field, TimeField } from '../ui/form';

const MEANINGS: Readonly<Record<Scope, string>> = {
  read: 'List links, with their clicks and QR codes',
  create: 'Make links',
  update: 'Edit, retarget and disable links',
  delete: 'Delete links',
  admin: "Everything, on every owner's links and keys",
};
const SCOPES = Object.keys(MEANINGS) as Scope[];

export function IssueDialog({ onIssue, onClose }: { onIssue(key: NewKey): void; onClose(): void }) {
  const { client } = useSession();
  const [owner, setOwner] = useState('');
  const [scopes, setScopes] = useState<Scope[]>(['read', 'create']);
  const [expiry, setExpiry] = useState('');
  const toggle = (scope: Scope): void => setScopes(SCOPES.filter((each) => scopes.includes(each) !== (each === scope)));
  const issue = async (): Promise<void> =>
    onIssue(await client.createKey({ owner: owner.trim(), scopes, expires_at: fromLocalInput(expiry) }));

  return (
    <FormDialog title="Issue a key" verb="Issue" onSubmit={issue} onClose={onClose}>
      <Field
        label="Owner"
        hint="A person, team or service. Keys with one owner share their links."
        required
        value={owner}
        onValue={setOwner}
      />
      <fieldset class="field">
        <legend>Scopes</legend>
        {SCOPES.map((scope) => (
          <label key={scope} class="choice scope">
            <input type="checkbox" checked={scopes.includes(scope)} onChange={() => toggle(scope)} />
            <span>{scope}</span>
            <small>{MEANINGS[scope]}</small>
          </label>
        ))}
      </fieldset>
      <TimeField label="Expires" empty="never" value={expiry} onValue={setExpiry} />
    </FormDialog>
  );
}
