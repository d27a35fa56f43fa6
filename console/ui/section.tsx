import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';

interface SectionProps {
  title: string;
  startsOpen?: boolean;
  children: ComponentChildren;
}

/** A part of a form that folds away. It unfolds for an invalid field, which a browser cannot point at while hidden. */
export function Section({ title, startsOpen, children }: SectionProps) {
  const [open] = useState(startsOpen);
  return (
    <details open={open} onInvalidCapture={(event) => event.currentTarget.setAttribute('open', '')}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}
