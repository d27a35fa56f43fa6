import { PLACEHOLDER } from '../../core/links/forward-path';
import { Checkbox, ExpiryField, Field } from '../ui/form';
import { Icon } from '../ui/icon';
import { type Draft, tagsOf } from './draft';

interface DraftProps {
  draft: Draft;
  onChange(change: Partial<Draft>): void;
}

function TagsField({ draft, onChange }: DraftProps) {
  const addTyped = (event: KeyboardEvent): void => {
    if (!['Enter', ','].includes(event.key) || event.isComposing || !draft.nextTag.trim()) return;
    event.preventDefault();
    onChange({ tags: tagsOf(draft), nextTag: '' });
  };
  return (
    <Field
      label="Tags"
      hint="A comma or Enter ends each tag."
      value={draft.nextTag}
      onValue={(nextTag) => onChange({ nextTag })}
      onKeyDown={addTyped}
    >
      <div class="tags">
        {draft.tags.map((tag) => (
          <button
            key={tag}
            type="button"
            class="tag"
            aria-label={`Remove the tag ${tag}`}
            onClick={() => onChange({ tags: draft.tags.filter((each) => each !== tag) })}
          >
            <bdi>{tag}</bdi>
            <Icon name="close" />
          </button>
        ))}
      </div>
    </Field>
  );
}

/** The optional fields, which creating and editing share. */
export function DraftFields({ draft, onChange }: DraftProps) {
  return (
    <>
      <Field label="Title" hint="Visitors never see it." value={draft.title} onValue={(title) => onChange({ title })} />
      <TagsField draft={draft} onChange={onChange} />
      <ExpiryField value={draft.expiry} onValue={(expiry) => onChange({ expiry })} />
      <Checkbox
        label="Forward the path"
        hint={`In /jira/ABC-1, ABC-1 is added to the target's path, or replaces ${PLACEHOLDER} in the target.`}
        checked={draft.forwardsPath}
        onValue={(forwardsPath) => onChange({ forwardsPath })}
      />
    </>
  );
}
