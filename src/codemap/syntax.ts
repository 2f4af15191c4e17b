import { findGrammar } from '../languages/index.ts';
import { type Node, parseWith } from '../languages/syntax-tree.ts';

export type { Node };

const COMMENT_TYPES = ['comment', 'line_comment', 'block_comment'];

const NAME_CHARACTER = /[\p{L}\p{N}_$]/u;
const MAX_HITS = 5_000;

/** Parses a file with the grammar for its extension. Returns null if there is none, or if `parseWith` gives up. */
export async function withSyntaxTree<T>(path: string, bytes: Uint8Array, read: (root: Node) => T): Promise<T | null> {
  const grammar = findGrammar(path);
  return grammar && parseWith(grammar, bytes, read);
}

/** Where a file first fails to parse. Null if it parses, and also if it cannot be judged: see `withSyntaxTree`. */
export function firstSyntaxError(path: string, bytes: Uint8Array): Promise<{ line: number } | null> {
  return withSyntaxTree(path, bytes, (root) =>
    root.hasError ? { line: innermostError(root).startPosition.row + 1 } : null,
  );
}

/** Each line of a file without its comments and trailing space. A file that cannot be parsed keeps its comments. */
export async function linesWithoutComments(path: string, bytes: Uint8Array): Promise<string[]> {
  const text = new TextDecoder().decode(bytes);
  const comments = await withSyntaxTree(path, bytes, (root) =>
    root.descendantsOfType(COMMENT_TYPES).map(({ startIndex, endIndex }) => ({ startIndex, endIndex })),
  );
  let [code, at] = ['', 0];
  for (const { startIndex, endIndex } of comments ?? []) {
    code += text.slice(at, startIndex) + text.slice(startIndex, endIndex).replaceAll(/[^\n]/g, '');
    at = endIndex;
  }
  return (code + text.slice(at)).split('\n').map((line) => line.trimEnd());
}

/** Error recovery may wrap a whole file of valid code in one error node, so this descends to the innermost. */
function innermostError(root: Node): Node {
  let node = root;
  for (;;) {
    const child = node.children.find((each) => each.hasError);
    if (!child) return node;
    node = child;
  }
}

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
