// Reads an attached file, or the files in a zip archive. Nothing is written to disk.
import { type UnzipFileInfo, unzipSync } from 'fflate';
import { decode } from '../../agent/text/encoding.ts';
import type { Unread } from '../../core/task/attachment.ts';
import { type Part, ZIP_LIMITS } from '../../core/task/link.ts';
import { cutBytes, exactLine } from '../../lib/format.ts';
import { hasError } from '../../lib/log-excerpt.ts';
import { fitTogether, toExcerpt } from './text.ts';

const MAX_ENTRY_NAME_BYTES = 100;
/** How many characters are kept of all its entries together. */
const MAX_KEPT_OF_ZIP = 16_000;
/** Folders, and what tools leave in a folder without its owner meaning to send it. */
const CLUTTER = /\/$|(?:^|\/)(?:__MACOSX\/|\.git\/|node_modules\/|\.DS_Store$)/;
/** Logs have many endings or none, so it is the other texts that are listed. */
const NOT_A_LOG = /\.(?:patch|diff|json|md|csv|tsv|ya?ml|toml|sql|[cm]?[jt]sx?|py|go|rs|java|c|cpp|h|sh)$/i;
/** Every Office file is a zip archive with this entry. */
const OFFICE_ENTRY = '[Content_Types].xml';

/** The content decides how a file is read, never its name. The parts that were read come first. */
export function partsOf(name: string, bytes: Uint8Array, secrets: readonly string[]): Part[] {
  if (!isZip(bytes)) return [readText(name, bytes, secrets)];
  const entries = unzip(bytes);
  if (!Array.isArray(entries)) return [{ name, unread: entries }];
  if (entries.length === 0) return [{ name, unread: { cause: 'empty' } }];
  const parts = entries.map(([path, content]): Part => {
    const entryName = `${name}/${cutBytes(exactLine(path), MAX_ENTRY_NAME_BYTES)}`;
    return isZip(content) ? { name: entryName, unread: { cause: 'nested' } } : readText(entryName, content, secrets);
  });
  const excerpts = parts.filter((part) => 'text' in part);
  const failing = excerpts.filter(({ isLog, text }) => isLog && hasError(text));
  const ranked = [...new Set([...failing, ...excerpts])];
  return [
    ...fitTogether(ranked.slice(0, ZIP_LIMITS.shownEntries), MAX_KEPT_OF_ZIP),
    ...parts.filter((part) => 'unread' in part),
    ...ranked.slice(ZIP_LIMITS.shownEntries).map(({ name }): Part => ({ name, unread: { cause: 'too-many-entries' } })),
  ];
}

function readText(name: string, bytes: Uint8Array, secrets: readonly string[]): Part {
  const text = decode(Buffer.from(bytes))?.text;
  if (text === undefined || text.startsWith('%PDF-')) return { name, unread: { cause: 'not-text' } };
  const excerpt = toExcerpt({ name, text, isLog: !NOT_A_LOG.test(name) }, secrets);
  return excerpt.text ? excerpt : { name, unread: { cause: 'empty' } };
}

function isZip(bytes: Uint8Array): boolean {
  return ['504b0304', '504b0506'].includes(Buffer.from(bytes.subarray(0, 4)).toString('hex'));
}

/** No entry grows beyond the size that it declares, so the declared sizes bound the memory. */
function unzip(bytes: Uint8Array): [string, Uint8Array][] | Unread {
  if (bytes.length > ZIP_LIMITS.bytes) return { cause: 'large-zip' };
  const listed: UnzipFileInfo[] = [];
  const list = (entry: UnzipFileInfo): boolean => {
    if (listed.push(entry) > ZIP_LIMITS.entries) throw new RangeError('The archive has too many entries.');
    return false;
  };
  const total = (size: 'size' | 'originalSize'): number => listed.reduce((sum, entry) => sum + entry[size], 0);
  try {
    unzipSync(bytes, { filter: list });
    if (listed.some(({ name }) => name === OFFICE_ENTRY)) return { cause: 'not-text' };
    if (total('originalSize') > ZIP_LIMITS.unpackedBytes) return { cause: 'large-zip' };
    // Entries that overlap would multiply the work.
    if (total('size') > bytes.length) return { cause: 'bad-zip' };
    return Object.entries(unzipSync(bytes, { filter: ({ name }) => !CLUTTER.test(name) }));
  } catch {
    return { cause: listed.length > ZIP_LIMITS.entries ? 'large-zip' : 'bad-zip' };
  }
}
