import { Field } from '../ui/form';
import { parameterOf, withParameter } from './utm';

const PARAMETERS = {
  utm_source: ['Source', 'newsletter'],
  utm_medium: ['Medium', 'email'],
  utm_campaign: ['Campaign', 'spring-sale'],
  utm_term: ['Term', 'running shoes'],
  utm_content: ['Content', 'top-banner'],
} as const;

/** The fields are a view of the URL, so the two never disagree. */
export function UtmFields({ url, onChange }: { url: string; onChange(url: string): void }) {
  if (!url.trim()) return <small class="whole">Enter the URL first. These parameters are written into it.</small>;
  return (
    <>
      {Object.entries(PARAMETERS).map(([name, [label, example]]) => (
        <Field
          key={name}
          label={label}
          hint={`${name}, such as ${example}`}
          value={parameterOf(url, name)}
          onValue={(value) => onChange(withParameter(url, name, value))}
        />
      ))}
    </>
  );
}
