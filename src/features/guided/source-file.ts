import { decode, encode, type TextFile } from '../../agent/text/encoding.ts';
import { endingAt, indentOf, splitLines, withoutEnding } from '../../agent/text/lines.ts';
import { applyShift } from '../../agent/text/replace.ts';
import { firstSyntaxError } from '../../codemap/syntax.ts';
import type { Trees } from '../../workspace/trees.ts';

export interface SourceFile extends TextFile {
  readonly tree: string;
  readonly path: string;
}

/** Null unless the tree has a regular text file there. */
export async function readSource(trees: Trees, tree: string, path: string): Promise<SourceFile | null> {
  const files = await trees.files(tree);
  // Refuse a link, because the text is written back under the same path.
  const isRegular = files.entries.some((entry) => entry.path === path && !entry.isLinked);
  const bytes = isRegular ? await files.read(path) : null;
  const file = bytes && decode(bytes);
  return file && { ...file, tree, path };
}

/** The file's tree with this text in its place, in the file's own encoding. */
export async function rewrite(
  trees: Trees,
  file: SourceFile,
  text: string,
): Promise<{ tree: string } | { problem: string }> {
  const { tree, path, encoding } = file;
  const bytes = encode({ text, encoding });
  if (!bytes) return { problem: "It holds a character that the file's encoding lacks." };
  // The grammar may lag behind the language, so a syntax error counts only if the original file parsed.
  const breaks = async (version: string): Promise<boolean> =>
    (await firstSyntaxError(path, Buffer.from(version))) !== null;
  if ((await breaks(text)) && !(await breaks(file.text))) return { problem: 'It does not parse.' };
  return { tree: await trees.overwrite(tree, path, bytes) };
}

/** Lines count from 1, and `to` is the last one. */
export interface Lines {
  readonly from: number;
  readonly to: number;
}

const isBlank = (line: string): boolean => line.trim() === '';

export function linesIn(text: string, { from, to }: Lines): string[] {
  return splitLines(text)
    .slice(from - 1, to)
    .map(withoutEnding);
}

/** Splits a model's code into lines, indented like `reference`: the lines that it replaces or is inserted next to. */
export function indentLike(reference: readonly string[], code: string): string[] {
  const all = code.split('\n');
  const lines = withTabsOf(
    reference,
    all.slice(
      all.findIndex((line) => !isBlank(line)),
      all.findLastIndex((line) => !isBlank(line)) + 1,
    ),
  );
  const [first = '', ...rest] = lines;
  const [wanted, actual] = [indentOf(reference[0] ?? ''), indentOf(first)];
  // An answer that was trimmed has lost the indentation of its first line alone.
  if (actual === '' && rest.length > 0 && shallowest(rest) === shallowest(reference.slice(1)))
    return [wanted + first, ...rest];
  return lines.map((line) => applyShift(line, { add: wanted, remove: actual }));
}

function shallowest(lines: readonly string[]): number {
  const depths = lines.filter((line) => !isBlank(line)).map((line) => indentOf(line).length);
  return depths.reduce((least, depth) => Math.min(least, depth), Number.POSITIVE_INFINITY);
}

function withTabsOf(reference: readonly string[], lines: string[]): string[] {
  const hasTabs = (some: readonly string[]): boolean => some.some((line) => line.startsWith('\t'));
  if (!hasTabs(reference) || hasTabs(lines)) return lines;
  const width = lines.some((line) => /^(?: {4})* {2}[^ *]/.test(line)) ? 2 : 4;
  return lines.map((line) =>
    line.replace(/^ +/, ({ length }) => '\t'.repeat(Math.floor(length / width)) + ' '.repeat(length % width)),
  );
}

/**
 * Replaces the lines `from` to `to`, or inserts before `from` if `to` is less. New lines get the file's line ending.
 * Unchanged lines keep their ending and their trailing space.
 */
export function splice(text: string, { from, to }: Lines, lines: readonly string[]): string {
  const old = splitLines(text);
  const [before, after] = [old.slice(0, from - 1).join(''), old.slice(to).join('')];
  const ending = endingAt(text, before.length);
  const unchanged = Map.groupBy(old.slice(from - 1, to), (line) => line.trimEnd());
  const closed = (part: string): string => (part === '' || part.endsWith('\n') ? part : part + ending);
  const middle = lines.map((line) => closed(unchanged.get(line.trimEnd())?.shift() ?? line + ending)).join('');
  const spliced = closed(before) + middle + after;
  return text === '' || text.endsWith('\n') ? spliced : withoutEnding(spliced);
}
