import { useAction } from '../requests';
import { Alert } from './states';

/** The end of a list: a button that loads the next page while there is a cursor, and why it failed. */
export function More({
  cursor,
  load,
  children,
}: {
  cursor?: string | null;
  load(cursor: string): Promise<void>;
  children: string;
}) {
  const { error, busy, run } = useAction();
  return (
    <>
      <Alert error={error} />
      {cursor && (
        <button type="button" class="quiet more" aria-disabled={busy} onClick={() => run(() => load(cursor))}>
          {children}
        </button>
      )}
    </>
  );
}
