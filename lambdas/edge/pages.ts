const PAGES = {
  400: ['This address is damaged', 'It has a malformed percent-escape. Check that it was copied whole.'],
  404: ['There is no such link', 'Check the address: capital and small letters differ.'],
  410: ['This link is no longer active', 'It has expired or was taken down. Ask its sender for a new one.'],
  414: ['This address is too long', 'The link cannot pass on so long a path.'],
  503: ['This link cannot be opened just now', 'The fault is ours. Try again in a moment.'],
} as const;

export type PageStatus = keyof typeof PAGES;

/** The colours of console/styles/theme.css. A page loads nothing, so it has the system's typeface. */
const STYLE =
  ':root{color-scheme:light dark;--page:#f6f6fa;--ink:#1a1a33;--muted:#5d5d78;--bar:#5754d6}' +
  '@media(prefers-color-scheme:dark){:root{--page:#11111f;--ink:#ededf7;--muted:#a5a5c0;--bar:#8b88f5}}' +
  'body{margin:0;background:var(--page);color:var(--ink);font:1.05rem/1.5 system-ui,sans-serif;text-align:center}' +
  'main{max-width:30rem;margin:24vh auto 0;padding:0 1.5rem}svg{width:5rem;fill:var(--bar)}' +
  'h1{margin:1.25rem 0 .5rem;font-size:1.7rem;line-height:1.2;letter-spacing:-.02em}' +
  'h1,p{text-wrap:balance}p{margin:0 0 2rem}p,small{color:var(--muted)}';

/** The console's stack, with its middle missing. */
const PICTURE =
  '<svg viewBox="0 0 64 44" aria-hidden="true"><rect x="2" y="32" width="60" height="10" rx="5"/>' +
  '<rect x="11" y="17.5" width="42" height="9" rx="4.5" fill="none" stroke="#8c8ca6" stroke-dasharray="3 2.9"/>' +
  '<rect x="22" y="2" width="20" height="10" rx="5" fill="#ffc93c"/></svg>';

/** A visitor's error page. `cause` is one of our own sentences: nothing from the request is ever put in a page. */
export function page(status: PageStatus, cause?: string): string {
  const [title, advice] = PAGES[status];
  return (
    '<!doctype html><html lang="en"><meta charset="utf-8">' +
    `<meta name="viewport" content="width=device-width,initial-scale=1"><title>${title}</title>` +
    `<style>${STYLE}</style><main>${PICTURE}<h1>${title}</h1><p>${cause ?? advice}</p>` +
    `<small>Error ${status}</small></main></html>`
  );
}
