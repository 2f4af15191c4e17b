import type { Node } from 'web-tree-sitter';
import { withSyntaxTree } from './parse.ts';

/** Where a file first fails to parse. Null if it parses, and also if it cannot be judged: see `withSyntaxTree`. */
export function firstSyntaxError(path: string, bytes: Uint8Array): Promise<{ line: number } | null> {
  return withSyntaxTree(path, bytes, (root) =>
    root.hasError ? { line: firstFault(root).startPosition.row + 1 } : null,
  );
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
