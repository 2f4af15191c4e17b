import { withSyntaxTree } from './parse.ts';

const NAME_CHARACTER = /[\p{L}\p{N}_$]/u;
const MAX_HITS = 5_000;

/** The lines on which a name is used. Comments and strings count only in a file that cannot be parsed. */
export async function linesNaming(name: string, path: string, text: string): Promise<number[]> {
  const hits: { index: number; line: number }[] = [];
  let offset = 0;
  for (const [row, line] of text.split('\n').entries()) {
    for (let at = line.indexOf(name); at >= 0 && hits.length < MAX_HITS; at = line.indexOf(name, at + name.length)) {
      const neighbours = `${line[at - 1] ?? ''}${line[at + name.length] ?? ''}`;
      if (!NAME_CHARACTER.test(neighbours)) hits.push({ index: offset + at, line: row + 1 });
    }
    offset += line.length + 1;
  }
  const inCode = await withSyntaxTree(path, Buffer.from(text), (root) =>
    hits.filter(({ index }) => /identifier/.test(root.descendantForIndex(index, index + name.length)?.type ?? '')),
  );
  return [...new Set((inCode ?? hits).map(({ line }) => line))];
}
