import { decode, encode, type TextFile } from '../../agent/text/encoding.ts';
import { firstSyntaxError } from '../../codemap/syntax.ts';
import type { Trees } from '../../workspace/trees.ts';

export interface SourceFile extends TextFile {
  readonly tree: string;
  readonly path: string;
}

/** Null unless the tree has a regular text file there. */
export async function readSource(trees: Trees, tree: string, path: string): Promise<SourceFile | null> {
  const files = await trees.files(tree);
  // Its text is written back under the same path, which must not be a link's.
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
  // The grammar may lag behind the language, so it judges only a file that it could read before.
  const breaks = async (version: string): Promise<boolean> =>
    (await firstSyntaxError(path, Buffer.from(version))) !== null;
  if ((await breaks(text)) && !(await breaks(file.text))) return { problem: 'It does not parse.' };
  return { tree: await trees.overwrite(tree, path, bytes) };
}
