import type { TestBlock, TestOutline } from '../project.ts';
import { type Node, parseWith } from '../syntax-tree.ts';
import { grammar } from './grammar.ts';

const MAX_SCOPE_DEPTH = 16;
const MAX_ATTRIBUTE_CHARS = 500;
/** `#[test]`, `#[tokio::test(…)]` and similar attributes, with blanks removed. */
const TEST_ATTRIBUTE = /^#\[(?:\w+::){0,4}(?:test|rstest|test_case|quickcheck|proptest)[(\]]/;
/** `test` alone, or as one of the conditions of `all`. Under `any` or `not` the item is in the program too. */
const TEST_CONDITION = /^#!?\[cfg\((?:test|all\((?:[^(),]+,|\w+\([^()]*\),)*test(?:,.*)?\))\)\]$/;
const PREAMBLE = new Set(['attribute_item', 'line_comment', 'block_comment']);
const SCOPES = new Set(['mod_item', 'impl_item', 'trait_item']);

interface OutlineBuilder {
  readonly lines: readonly string[];
  readonly blocks: TestBlock[];
  readonly scopeEnds: Map<string, number>;
}

/** Finds the `#[cfg(test)]` items and `#[test]` functions of a file. */
export async function outlineTests(_path: string, bytes: Uint8Array): Promise<TestOutline> {
  const outline = await parseWith(grammar, bytes, (root) => {
    const lines = new TextDecoder().decode(bytes).replace(/\n$/, '').split('\n');
    const builder: OutlineBuilder = { lines, blocks: [], scopeEnds: new Map() };
    if (root.children.some((node) => node.type === 'inner_attribute_item' && marksTest(node))) {
      builder.blocks.push({ scope: '', name: 'file', start: 0, end: lines.length });
    } else {
      visit(root, '', 0, builder);
    }
    return { blocks: builder.blocks, scopeEnds: builder.scopeEnds };
  });
  return outline ?? { blocks: [], scopeEnds: new Map() };
}

function visit(body: Node, scope: string, depth: number, builder: OutlineBuilder): void {
  for (const { node, name, preamble } of itemsOf(body, builder)) {
    const inner = SCOPES.has(node.type) && depth < MAX_SCOPE_DEPTH ? node.childForFieldName('body') : null;
    const [first] = preamble;
    if (first && preamble.some(marksTest)) {
      if (endsLine(node, builder)) builder.blocks.push({ scope, name, ...extent(first, node, builder) });
    } else if (inner?.lastChild) {
      if (startsLine(inner.lastChild, builder)) builder.scopeEnds.set(`${scope}/${name}`, inner.endPosition.row);
      visit(inner, `${scope}/${name}`, depth + 1, builder);
    }
  }
}

/** Each item with a name of its own, and the attributes and comments above it. */
function* itemsOf(body: Node, builder: OutlineBuilder): Generator<{ node: Node; name: string; preamble: Node[] }> {
  const counts = new Map<string, number>();
  let preamble: Node[] = [];
  for (const node of body.children) {
    if (!PREAMBLE.has(node.type)) {
      const title = ['name', 'trait', 'type'].map((field) => node.childForFieldName(field)?.text ?? '');
      const label = [node.type, ...title].join(' ');
      counts.set(label, (counts.get(label) ?? 0) + 1);
      yield { node, name: `${label} ${counts.get(label)}`, preamble };
      preamble = [];
    } else if (preamble.length > 0 || (startsLine(node, builder) && !/^\/[/*]!/.test(node.text))) {
      preamble.push(node);
    }
  }
}

function marksTest({ text }: Node): boolean {
  const attribute = text.slice(0, MAX_ATTRIBUTE_CHARS).replace(/\s/g, '');
  return TEST_ATTRIBUTE.test(attribute) || TEST_CONDITION.test(attribute);
}

/** A block takes the blank lines above it, so that adding or removing it leaves the rest as it was. */
function extent(first: Node, last: Node, { lines }: OutlineBuilder): Pick<TestBlock, 'start' | 'end'> {
  let start = first.startPosition.row;
  while (lines[start - 1]?.trim() === '') start--;
  return { start, end: last.endPosition.row + 1 };
}

function startsLine({ startPosition: { row, column } }: Node, { lines }: OutlineBuilder): boolean {
  return lines[row]?.slice(0, column).trim() === '';
}

/**
 * A test that shares its last line with other code counts as source, so that the other code is not treated as a test.
 */
function endsLine({ endPosition: { row, column } }: Node, { lines }: OutlineBuilder): boolean {
  return /^\s*(?:$|\/\/)/.test(lines[row]?.slice(column) ?? '');
}
