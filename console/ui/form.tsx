import type { ComponentChildren, InputHTMLAttributes } from 'preact';
import { useId } from 'preact/hooks';
import type { Action } from '../requests';

interface FormProps {
  action: Action;
  onSubmit(): Promise<void>;
  class: string;
  children: ComponentChildren;
}

export function Form({ action, onSubmit, ...rest }: FormProps) {
  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(onSubmit);
  };
  return <form {...rest} onSubmit={submit} />;
}

/** It is never `disabled`, which would drop the keyboard's place. */
export function Submit(props: { action: Action; danger?: boolean; children: ComponentChildren }) {
  return (
    <button type="submit" class={props.danger ? 'danger solid' : 'primary'} aria-disabled={props.action.busy}>
      {props.children}
    </button>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  value: string;
  onValue(value: string): void;
  onKeyDown?(event: KeyboardEvent): void;
  type?: 'text' | 'password' | 'datetime-local';
  inputmode?: 'url';
  autocomplete?: string;
  placeholder?: string;
  max?: string;
  required?: boolean;
  autofocus?: boolean;
  children?: ComponentChildren;
}

export function Field({ label, hint, onValue, children, ...input }: FieldProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        aria-describedby={hint && `${id}-hint`}
        onInput={(event) => onValue(event.currentTarget.value)}
        {...(input as InputHTMLAttributes<HTMLInputElement>)}
      />
      {children}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface CheckboxProps {
  label: string;
  hint: string;
  checked: boolean;
  onValue(checked: boolean): void;
}

export function Checkbox({ label, hint, checked, onValue }: CheckboxProps) {
  const id = useId();
  return (
    <div class="field whole">
      <label class="choice">
        <input type="checkbox" aria-describedby={id} checked={checked} onChange={() => onValue(!checked)} />
        {label}
      </label>
      <small id={id}>{hint}</small>
    </div>
  );
}

interface SelectProps {
  /** Only screen readers get it, since the chosen option says what this is. */
  label: string;
  value: string;
  options: readonly string[];
  /** The text of a first option, whose value is empty. */
  none?: string;
  onValue(value: string): void;
}

export function Select({ label, value, options, none, onValue }: SelectProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onValue(event.currentTarget.value)}>
      {none && <option value="">{none}</option>}
      {options.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}

export function ExpiryField(props: Pick<FieldProps, 'value' | 'onValue'>) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  // Without a maximum, browsers take years of six digits.
  return (
    <Field
      label="Expires"
      hint={`In ${timeZone} time. Empty means never.`}
      type="datetime-local"
      max="9998-12-31T23:59"
      {...props}
    />
  );
}
