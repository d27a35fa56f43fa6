import { useEffect, useState } from 'preact/hooks';

const SHOWN_MS = 5000;

let show: ((notice: { text: string }) => void) | undefined;

/** Tells of something that happened, on the screen and to a screen reader. */
export const announce = (text: string): void => show?.({ text });

export function Toast() {
  const [notice, setNotice] = useState<{ text: string }>();
  show = setNotice;
  useEffect(() => {
    if (!notice) return;
    const timer = setTimeout(() => setNotice(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class="toast" role="status">
      {notice && <p>{notice.text}</p>}
    </div>
  );
}
