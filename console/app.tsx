import { useEffect, useState } from 'preact/hooks';
import { KeysPage } from './keys/keys-page';
import { LinkPage } from './link/link-page';
import { LinksPage } from './links/links-page';
import { KEYS_HREF, linkHref, linksHref, useRoute } from './route';
import { type Session, SessionContext, SignOutContext, storedKey, useSession } from './session';
import { SignIn } from './sign-in';
import { Brand } from './ui/icon';
import { Toast } from './ui/toast';

function SignedIn({ onSignOut }: { onSignOut(): void }) {
  const { identity, can } = useSession();
  const route = useRoute();
  return (
    <>
      <header class="masthead">
        <Brand />
        <nav aria-label="Sections">
          <a href={linksHref()} aria-current={route.page !== 'keys' && 'page'}>
            Links
          </a>
          {can('admin') && (
            <a href={KEYS_HREF} aria-current={route.page === 'keys' && 'page'}>
              Keys
            </a>
          )}
        </nav>
        <bdi class="owner" title={`Scopes: ${identity.scopes.join(', ')}`}>
          {identity.owner}
        </bdi>
        <button type="button" class="quiet" onClick={onSignOut}>
          Sign out
        </button>
      </header>
      {route.page === 'links' && <LinksPage filter={route.filter} />}
      {route.page === 'link' && <LinkPage key={linkHref(route.name)} name={route.name} />}
      {route.page === 'keys' && <KeysPage />}
    </>
  );
}

export function App() {
  const [{ session, reason }, setState] = useState<{ session?: Session; reason?: string }>({});
  const signOut = (why?: string): void => {
    storedKey.clear();
    setState({ reason: why });
  };
  useEffect(() => {
    const follow = (event: StorageEvent): void => {
      if (storedKey.wasCleared(event)) setState({});
    };
    addEventListener('storage', follow);
    return () => removeEventListener('storage', follow);
  }, []);

  return (
    <>
      {session ? (
        <SessionContext.Provider value={session}>
          <SignOutContext.Provider value={signOut}>
            <SignedIn onSignOut={() => signOut()} />
          </SignOutContext.Provider>
        </SessionContext.Provider>
      ) : (
        <SignIn reason={reason} onOpen={(opened) => setState({ session: opened })} />
      )}
      <Toast />
    </>
  );
}
