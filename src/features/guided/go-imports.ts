import { type Node, withSyntaxTree } from '../../codemap/parse.ts';
import { splice } from './splice.ts';

/** One import of a block, with the lines that it takes. */
interface Spec {
  readonly text: string;
  /** Without its quotes. */
  readonly path: string;
  readonly from: number;
  readonly to: number;
}

/** The file with these imports in its `import (…)` block, where gofmt leaves them. Null if it has no such block. */
export async function intoGoBlock(path: string, text: string, imports: readonly string[]): Promise<string | null> {
  const added = await withSyntaxTree(path, Buffer.from(imports.join('\n')), specsIn);
  let result = text;
  for (const spec of added ?? []) {
    const block = await withSyntaxTree(path, Buffer.from(result), firstBlock);
    const inserted = block && insert(result, block, spec);
    if (!inserted) return null;
    result = inserted;
  }
  return result;
}

function specsIn(node: Node): Spec[] {
  return node.descendantsOfType('import_spec').map((spec) => ({
    text: spec.text,
    path: spec.childForFieldName('path')?.text.slice(1, -1) ?? '',
    from: spec.startPosition.row + 1,
    to: spec.endPosition.row + 1,
  }));
}

/** Only one whose parentheses have lines of their own can take another line anywhere. */
function firstBlock(root: Node): Spec[] | null {
  const [block] = root.descendantsOfType('import_spec_list');
  if (!block) return null;
  const [opening, closing] = [block.startPosition.row + 1, block.endPosition.row + 1];
  const specs = specsIn(block);
  return specs.every(({ from, to }) => opening < from && to < closing) ? specs : null;
}

/** The standard library stands apart from the rest and before it, and each is in order. */
function insert(text: string, block: readonly Spec[], spec: Spec): string | null {
  const [first, last] = [block[0], block.at(-1)];
  if (!first || !last) return null;
  const before = (line: number, lines: string[]): string => splice(text, { from: line, to: line - 1 }, lines);
  const line = `\t${spec.text}`;
  const group = block.filter((each) => isStandard(each) === isStandard(spec));
  const end = group.at(-1);
  if (end) return before(group.find(({ path }) => path > spec.path)?.from ?? end.to + 1, [line]);
  return isStandard(spec) ? before(first.from, [line, '']) : before(last.to + 1, ['', line]);
}

function isStandard({ path }: Spec): boolean {
  return !/^[^/.]*\./.test(path);
}
