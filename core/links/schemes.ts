/** A browser runs these, or reads local or its own data through them. */
const BROWSER_SCHEMES =
  /^(.*script|data|blob|file|filesystem|about|view-source|jar|wss?|res|resource|mhtml|chrome.*|edge|devtools|.*-extension)$/;

/** Whether a scheme, in lower case, is one that `allowedSchemes` can admit. */
export function isAppScheme(scheme: string): boolean {
  return /^(?!https?$)[a-z][a-z0-9+.-]*$/.test(scheme) && !BROWSER_SCHEMES.test(scheme);
}

export const schemeOf = (location: string): string => location.slice(0, Math.max(0, location.indexOf(':')));
