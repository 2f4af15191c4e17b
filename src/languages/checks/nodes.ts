// The grammars name their nodes alike enough for one reader of tests to serve every language.
import type { Node } from '../syntax-tree.ts';

const MAX_CALLEE_CHARS = 400;

export const CALLS: string[] = ['call_expression', 'call', 'method_invocation', 'macro_invocation'];
export const HANDLERS: string[] = ['catch_clause', 'except_clause'];
export const RETURNS: string[] = ['return_statement', 'return_expression'];
export const LOOPS: string[] = words(`
  while_statement while_expression do_statement loop_expression
  for_statement for_in_statement for_expression enhanced_for_statement for_range_loop`);
export const BINDINGS: string[] = words(`
  variable_declarator init_declarator assignment assignment_expression assignment_statement augmented_assignment_expression
  short_var_declaration var_spec const_spec let_declaration const_item`);

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

export function enclosing(start: Node, types: readonly string[]): Node | null {
  let node = start.parent;
  while (node && !types.includes(node.type)) node = node.parent;
  return node;
}

/** What a call calls, without white space. A long chain keeps its start and its end. */
export function calleeOf(call: Node): string {
  const end = call.childForFieldName('arguments')?.startIndex ?? call.childForFieldName('macro')?.endIndex;
  const text = call.text.slice(0, (end ?? call.endIndex) - call.startIndex);
  const half = MAX_CALLEE_CHARS / 2;
  return (text.length > MAX_CALLEE_CHARS ? text.slice(0, half) + text.slice(-half) : text).replaceAll(/\s/g, '');
}

/** The name that a declaration or an assignment gives a value. */
export function boundBy(binding: Node): string {
  return binding.namedChildren.find(({ type }) => type !== 'mutable_specifier')?.text ?? '';
}

/** A branch's or a loop's text, without its blocks and without the child `inner`. */
export function headingOf(node: Node, inner?: Node): string {
  const blocks = ['body', 'consequence', 'alternative'].flatMap((field) => node.childrenForFieldName(field));
  const isHeading = ({ id, type }: Node): boolean =>
    id !== inner?.id && type !== 'statement_list' && !blocks.some((block) => block.id === id);
  return node.children.filter(isHeading).map(normalised).join(' ');
}

/** Equal for code that differs only in its layout, comments, quotes or use of `await`. */
export function normalised(node: Node): string {
  const tokens: string[] = [];
  const pending = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const isKeyword = next.childCount === 0 && ['await', 'async', ',', ';'].includes(next.type);
    if (isKeyword || next.type.endsWith('comment')) continue;
    if (next.childCount === 0 || /string(?:_literal)?$/.test(next.type)) tokens.push(next.text.replaceAll("'", '"'));
    else for (const child of next.children.toReversed()) pending.push(child);
  }
  return tokens.join(' ');
}
