import { pack, unpack } from './archive.ts';

type Mend = (xml: string, parts: ReadonlyMap<string, string>) => string;

/** What the libraries offer no option for, by the name of the part. Text is escaped by now, so only tags can match. */
const MENDS: readonly (readonly [RegExp, Mend])[] = [
  [/^docProps\/core\.xml$/, (xml) => xml.replaceAll(/<dcterms:(created|modified)\b[^>]*>[^<]*<\/dcterms:\1>/g, '')],
  // The slide library declares a master for each slide, and writes only the first.
  [
    /^\[Content_Types]\.xml$/,
    (xml, parts) =>
      xml.replaceAll(/<Override PartName="\/([^"]+)"[^>]*\/>/g, (tag, name) => (parts.has(name) ? tag : '')),
  ],
  // A sheet prints one page wide.
  [
    /^xl\/worksheets\/[^/]+\.xml$/,
    (xml) =>
      xml
        .replace(/<worksheet\b[^>]*>/, '$&<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>')
        .replace('<pageSetup ', '<pageSetup fitToHeight="0" '),
  ],
];

/** The file as it is committed: with no trace of when it was made. */
export function finish(bytes: Uint8Array): Uint8Array {
  const parts = unpack(bytes);
  for (const [name, xml] of parts) {
    const mend = MENDS.find(([pattern]) => pattern.test(name))?.[1];
    if (mend) parts.set(name, mend(xml, parts));
  }
  return pack(parts);
}
