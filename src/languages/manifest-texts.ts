// Edits manifests as text, so that their comments, layout, line endings and encoding stay.
import { isUtf8 } from 'node:buffer';
import type { TreeFiles } from '../lib/files.ts';
import type { Session } from './session.ts';

const MAX_FILES = 500;
const MAX_FILE_BYTES = 1024 * 1024;

export interface ManifestText {
  readonly path: string;
  readonly text: string;
  readonly encoding: BufferEncoding;
}

/** The place where a manifest writes a version or a range. It is empty where one could be written. */
export interface Span {
  readonly file: ManifestText;
  readonly start: number;
  readonly written: string;
}

export interface Replacement {
  readonly span: Span;
  readonly text: string;
}

export async function readTexts(
  files: TreeFiles,
  matches: (path: string) => boolean,
  maxFiles = MAX_FILES,
): Promise<ManifestText[]> {
  const wanted = files.entries.filter(
    ({ path, size, isLinked }) => matches(path) && !isLinked && size <= MAX_FILE_BYTES,
  );
  const texts: ManifestText[] = [];
  for await (const { file, bytes } of files.readMany(wanted.slice(0, maxFiles))) {
    // Latin-1 maps each byte to one character, and so preserves any other encoding.
    const encoding = isUtf8(bytes) ? 'utf8' : bytes[0] === 0xff ? 'utf16le' : 'latin1';
    texts.push({ path: file.path, text: bytes.toString(encoding), encoding });
  }
  return texts;
}

export function replaced({ file, start, written }: Span, text: string, within: string = file.text): string {
  return within.slice(0, start) + text + within.slice(start + written.length);
}

/** The files that have a replacement, with their new texts. Of several for one place, the last counts. */
export function edited(replacements: readonly Replacement[]): ManifestText[] {
  return Array.from(
    Map.groupBy(replacements, ({ span }) => span.file),
    ([file, own]) => {
      const distinct = [...new Map(own.map((it) => [it.span.start, it])).values()];
      const lastFirst = distinct.sort((a, b) => b.span.start - a.span.start);
      return { ...file, text: lastFirst.reduce((text, it) => replaced(it.span, it.text, text), file.text) };
    },
  );
}

export async function writeTexts(session: Session, texts: readonly ManifestText[]): Promise<void> {
  for (const { path, text, encoding } of texts) await session.write(path, Buffer.from(text, encoding));
}

/** Finds the spans that a pattern's first group matches. The pattern needs the flags `d` and `g`. */
export function spansOf(file: ManifestText, pattern: RegExp): Span[] {
  return Array.from(file.text.matchAll(pattern), ({ 1: written = '', indices }) => ({
    file,
    start: indices?.[1]?.[0] ?? 0,
    written,
  }));
}

/** Finds the ranges that TOML may give a package: `name = "1"`, and each `version = "1"` of any package. */
export function tomlRangesOf(file: ManifestText, namePattern: string): Span[] {
  return spansOf(
    file,
    new RegExp(`(?<![\\w-])(?:${namePattern}|version)["']? {0,80}= {0,9}["']([^"'\\n]{0,200})["']`, 'dgi'),
  );
}

/** A version that no manifest has. A span belongs to a package if writing this into it changes that package's range. */
export const MARK = '987654.321';
