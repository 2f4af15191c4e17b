import type { Node } from '../../../codemap/parse.ts';
import { lineageOf, type Place, type Statement } from '../../probes.ts';

const FUNCTIONS = new Set(['function_declaration', 'method_declaration', 'func_literal']);
const STATEMENT = /_statement$|^(?:short_)?var_declaration$/;
const HOLDS_STATEMENTS = /^(?:block|statement_list)$|_case$/;
/** The compiler wants a function to end in one of the others, so nothing may be put after them. */
const CARRIES_ON = /^(?:expression|assignment|inc|dec|send)_statement$|var_declaration$/;

/** Positions are offsets in the file's text. */
export interface GoStatement extends Statement {
  readonly start: number;
  /** Null if the statement may be the one that ends its function. */
  readonly end: number | null;
  /** Just inside the function's opening brace. */
  readonly bodyStart: number;
  readonly packageEnd: number;
}

export function statementAt(root: Node, { line }: Place): GoStatement | null {
  const row = line - 1;
  const around = root
    .descendantsOfType([
      'block',
      'statement_list',
      'expression_case',
      'type_case',
      'default_case',
      'communication_case',
    ])
    .flatMap((leased) => leased.namedChildren)
    .filter((node) => isStatement(node) && node.startPosition.row <= row && row <= node.endPosition.row)
    .toSorted((a, b) => a.startIndex - b.startIndex);
  const node = around.find(({ startPosition }) => startPosition.row === row) ?? around.at(-1);
  const lineage = lineageOf(node ?? null);
  const functions = lineage.filter(({ type }) => FUNCTIONS.has(type));
  const body = functions[0]?.childForFieldName('body');
  const clause = root.namedChildren.find(({ type }) => type === 'package_clause');
  if (!node || !body || !clause) return null;
  return {
    function: functions.at(-1)?.childForFieldName('name')?.text ?? '',
    variables: lineage.flatMap(declaredBefore).filter((name) => name !== '_'),
    start: node.startIndex,
    end: carriesOn(node) ? node.endIndex : null,
    bodyStart: body.startIndex + 1,
    packageEnd: clause.endIndex,
  };
}

/** What a `select` waits for is a statement too, but nothing can be put before it. */
function isStatement(node: Node): boolean {
  const { type, parent } = node;
  const isAwaited = parent?.childForFieldName('communication')?.equals(node) ?? false;
  return STATEMENT.test(type) && HOLDS_STATEMENTS.test(parent?.type ?? '') && !isAwaited;
}

function carriesOn(node: Node): boolean {
  if (node.type === 'if_statement') return node.childForFieldName('alternative') === null;
  return CARRIES_ON.test(node.type) && !node.text.startsWith('panic(');
}

/** What the earlier children of a node's parent declare for it, the latest first. */
function declaredBefore(node: Node): string[] {
  const { parent } = node;
  if (!parent || parent.type === 'source_file') return [];
  const alias = node.type.endsWith('_case') ? namesIn(parent.childForFieldName('alias')) : [];
  const earlier = parent.namedChildren.filter(({ endIndex }) => endIndex <= node.startIndex);
  return [...alias, ...earlier.toReversed().flatMap(declaredBy)];
}

function declaredBy(node: Node): string[] {
  switch (node.type) {
    case 'short_var_declaration':
    case 'range_clause':
    case 'receive_statement':
      return namesIn(node.childForFieldName('left'));
    case 'var_spec':
    case 'parameter_declaration':
    case 'variadic_parameter_declaration':
      return node.childrenForFieldName('name').flatMap(({ type, text }) => (type === 'identifier' ? [text] : []));
    case 'for_clause':
      return node.childrenForFieldName('initializer').flatMap(declaredBy);
    case 'var_declaration':
    case 'var_spec_list':
    case 'parameter_list':
      return node.namedChildren.flatMap(declaredBy);
    default:
      return [];
  }
}

function namesIn(list: Node | null): string[] {
  return (list?.namedChildren ?? []).filter(({ type }) => type === 'identifier').map(({ text }) => text);
}
