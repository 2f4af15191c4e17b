import { type UnzipFileInfo, unzipSync, zipSync } from 'fflate';

const MAX_PARTS = 2000;
const MAX_UNPACKED_MEGABYTES = 16;
/** Every entry gets this timestamp. It is in local time, as zip files store it. */
const FIXED_TIME = new Date(2000, 0, 1);
/** Changes that the libraries have no option for, by part name. Text is already escaped, so only tags can match. */
const XML_PATCHES: readonly (readonly [RegExp, XmlPatch])[] = [
  [/^docProps\/core\.xml$/, (xml) => xml.replaceAll(/<dcterms:(created|modified)\b[^>]*>[^<]*<\/dcterms:\1>/g, '')],
  // Drop the declarations of absent parts: the slide library declares a master per slide, but writes only one.
  [
    /^\[Content_Types]\.xml$/,
    (xml, parts) =>
      xml.replaceAll(/<Override PartName="\/([^"]+)"[^>]*\/>/g, (tag, name) => (parts.has(name) ? tag : '')),
  ],
  // Make each sheet print one page wide.
  [
    /^xl\/worksheets\/[^/]+\.xml$/,
    (xml) =>
      xml
        .replace(/<worksheet\b[^>]*>/, '$&<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>')
        .replace('<pageSetup ', '<pageSetup fitToHeight="0" '),
  ],
];

/** The file is not an Office file, or exceeds a limit. The message ends a sentence. */
export class Unreadable extends Error {}

/** The parts of an Office file that hold XML, by name. */
export function unpack(bytes: Uint8Array): Map<string, string> {
  let [count, packed, unpacked] = [0, 0, 0];
  const filter = ({ name, size, originalSize }: UnzipFileInfo): boolean => {
    const isXml = /\.(xml|rels)$/.test(name);
    packed += size;
    unpacked += isXml ? originalSize : 0;
    // Refuse overlapping entries: they can understate their unpacked size, and multiply the work without limit.
    if (packed > bytes.length) throw new Unreadable('its parts overlap');
    if (++count > MAX_PARTS) throw new Unreadable(`it has more than ${MAX_PARTS} parts`);
    if (unpacked > MAX_UNPACKED_MEGABYTES * 2 ** 20)
      throw new Unreadable(`it unpacks to over ${MAX_UNPACKED_MEGABYTES} MB`);
    return isXml;
  };
  try {
    const parts = Object.entries(unzipSync(bytes, { filter }));
    return new Map(parts.map(([name, content]) => [name, new TextDecoder().decode(content)]));
  } catch (error) {
    throw error instanceof Unreadable ? error : new Unreadable('it is not a valid zip archive');
  }
}

/** The same parts always produce the same bytes, so that a repeated outline yields the same tree and is detected. */
export function pack(parts: ReadonlyMap<string, string>): Uint8Array {
  const names = [...parts.keys()].toSorted();
  const files = names.map((name) => [name, Buffer.from(parts.get(name) ?? '')]);
  return zipSync(Object.fromEntries(files), { mtime: FIXED_TIME });
}

type XmlPatch = (xml: string, parts: ReadonlyMap<string, string>) => string;

/** Applies `XML_PATCHES` and removes timestamps, so that the output is reproducible. */
export function postProcess(bytes: Uint8Array): Uint8Array {
  const parts = unpack(bytes);
  for (const [name, xml] of parts) {
    const patch = XML_PATCHES.find(([pattern]) => pattern.test(name))?.[1];
    if (patch) parts.set(name, patch(xml, parts));
  }
  return pack(parts);
}
