import type { Node } from '../../../codemap/parse.ts';
import { lineageOf, type Place, type Statement } from '../../probes.ts';

/** The field of each that may be a bare expression, which takes braces to hold a probe. */
const BARE = new Map([
  ['match_arm', 'value'],
  ['closure_expression', 'body'],
]);
const ITEM = /_item$|^macro_definition$/;
/** By convention, a name in a pattern that starts with a capital is a variant or a constant. */
const BINDING = /^(?:r#)?[\p{Ll}_][\p{L}\p{N}_]*$/u;

/** Positions are offsets in the file's text. */
export interface RustStatement extends Statement {
  readonly start: number;
  /** Only for a bare expression. */
  readonly end: number | null;
}

export function statementAt(root: Node, { line, column }: Place): RustStatement | null {
  const from = { row: line - 1, column: column - 1 };
  const whole = lineageOf(root.descendantForPosition(from, { ...from, column }));
  const itemIndex = whole.findIndex(({ type }) => ITEM.test(type));
  const item = whole[itemIndex];
  if (item?.type !== 'function_item' || isConstant(item)) return null;
  const inside = whole.slice(0, itemIndex);
  const node = inside.find((it) => it.isNamed && (it.parent?.type === 'block' || isBare(it)));
  if (!node) return null;
  let first = node;
  while (first.previousNamedSibling?.type === 'attribute_item') first = first.previousNamedSibling;
  return {
    function: item.childForFieldName('name')?.text ?? '',
    variables: inside.slice(inside.indexOf(node)).flatMap(boundBefore),
    start: isBare(node) ? node.startIndex : first.startIndex,
    end: isBare(node) ? node.endIndex : null,
  };
}

function isConstant(item: Node): boolean {
  return item.children.some(({ type, text }) => type === 'function_modifiers' && /\bconst\b/.test(text));
}

function isBare(node: Node): boolean {
  const field = BARE.get(node.parent?.type ?? '');
  return field !== undefined && (node.parent?.childForFieldName(field)?.equals(node) ?? false);
}

/** What a node's parent binds for it, the latest first. The compiler refuses any that is moved or not yet set. */
function boundBefore(node: Node): string[] {
  const { parent } = node;
  if (!parent) return [];
  if (parent.type === 'block') {
    const earlier = parent.namedChildren.filter(
      (it) => it.type === 'let_declaration' && it.endIndex <= node.startIndex,
    );
    return earlier.toReversed().flatMap(boundBy);
  }
  const isBody = ['body', 'consequence'].some((field) => parent.childForFieldName(field)?.equals(node));
  if (!isBody && !isBare(node)) return [];
  const condition = parent.childrenForFieldName('condition').filter(({ type }) => type.startsWith('let_'));
  return [
    ...parent.childrenForFieldName('pattern'),
    ...parent.childrenForFieldName('parameters'),
    ...condition,
  ].flatMap(boundBy);
}

function boundBy(node: Node): string[] {
  if (['identifier', 'shorthand_field_identifier', 'self'].includes(node.type)) {
    return BINDING.test(node.text) ? [node.text] : [];
  }
  if (['let_declaration', 'let_condition', 'parameter'].includes(node.type)) {
    return node.childrenForFieldName('pattern').flatMap(boundBy);
  }
  if (node.type === 'let_chain') return node.namedChildren.filter((it) => it.type === 'let_condition').flatMap(boundBy);
  if (!/_pattern$|parameters?$/.test(node.type)) return [];
  const others = ['type', 'condition'].flatMap((field) => node.childrenForFieldName(field));
  return node.namedChildren.filter((child) => !others.some((other) => other.equals(child))).flatMap(boundBy);
}
