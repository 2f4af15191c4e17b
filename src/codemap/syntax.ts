import type { Node } from 'web-tree-sitter';
import { withSyntaxTree } from './parse.ts';

const COMMENT_TYPES = ['comment', 'line_comment', 'block_comment'];

/** Where a file first fails to parse. Null if it parses, and also if it cannot be judged: see `withSyntaxTree`. */
export function firstSyntaxError(path: string, bytes: Uint8Array): Promise<{ line: number } | null> {
  return withSyntaxTree(path, bytes, (root) =>
    root.hasError ? { line: firstFault(root).startPosition.row + 1 } : null,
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

/** The innermost fault, since recovery may wrap a whole file of sound code in one error node. */
function firstFault(root: Node): Node {
  let node = root;
  for (;;) {
    const child = node.children.find((each) => each.hasError);
    if (!child) return node;
    node = child;
  }
}
