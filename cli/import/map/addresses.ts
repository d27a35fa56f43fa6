import type { Notes } from '../notes';
import type { Cells } from './cells';
import { type Address, domainOf, readAddress } from './urls';
import { isNothing, RowError, readList } from './values';

/** What `--domain` calls the domain of links that name none. */
export const NO_DOMAIN = 'default';

/** One link of a row. If it has no code, the API derives one. */
export interface Place {
  readonly domain: string;
  readonly code?: string;
}

const domainIn = (cells: Cells): string | undefined =>
  cells.text('domain') ? domainOf(cells.text('domain')) : undefined;

/** "node.js/docs" reads like a short link. It is a code if the row says that its domain is another. */
function readCode(text: string, rowDomain: string | undefined): Address {
  const address = readAddress(text);
  const isCode = rowDomain && address.domain && address.domain !== rowDomain && !text.includes('//');
  return isCode ? readAddress(`/${text}`) : address;
}

/** The short link wins over the code: it is what people have shared, and no spreadsheet turns it into a number. */
function mainAddress(cells: Cells, notes?: Notes): Address | undefined {
  const short = cells.read('short', (text) => (isNothing(text) ? undefined : readAddress(text)));
  const code = cells.read('code', (text) =>
    text === '' ? undefined : readCode(text, short?.domain ?? domainIn(cells)),
  );
  const note = (message: string): void => notes?.add(message, cells.row.line);
  if (!short) {
    if (cells.isNumber('code')) note('Codes are stored as numbers, so any zeros before them are lost.');
    return code;
  }
  if (code && !code.code.includes('/') && short.code.endsWith(`/${code.code}`)) {
    note('Short links have a folder before the code. Here they are served at /CODE, without it.');
    return { ...short, code: code.code };
  }
  if (short.domain === undefined && /^[^/]*\.[^/]*$/.test(short.code) && short.code !== code?.code) {
    return { domain: domainOf(short.code), code: code?.code ?? '' };
  }
  if (code && code.code !== short.code) note('The code differs from that in the short link, which is taken.');
  return short;
}

/** A Bitly row has a link of its own for each custom back-half. */
export function placesOf(cells: Cells, notes?: Notes): Place[] {
  const main = mainAddress(cells, notes);
  const custom = cells.read('custom', (text) =>
    isNothing(text) ? [] : (readList(text) ?? text.split(/[\s,;|]+/)).filter(Boolean).map(readAddress),
  );
  const domain = main?.domain ?? domainIn(cells) ?? NO_DOMAIN;
  const places = [...(main ? [main] : []), ...custom].map((each) => ({ ...each, domain: each.domain ?? domain }));
  if (places.length > 100) throw new RowError('The row has over 100 short links, which is the limit.');
  const distinct = [...new Map(places.map((place) => [`${place.domain}/${place.code}`, place])).values()];
  return distinct.length > 0 ? distinct : [{ domain }];
}
