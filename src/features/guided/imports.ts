import { type Node, withSyntaxTree } from '../../codemap/syntax.ts';
import { grammarOf } from '../../languages/index.ts';
import { splice } from './source-file.ts';

const IMPORT = /^(?:(?:future_)?import(?:_from)?_statement|(?:import|use|package)_declaration|package_clause)$/;
const PACKAGE = /^package_/;
const DECLARATION = /^(?:lexical|variable)_declaration$/;
/** The members of a list of imported names. */
const MEMBERS = ['import_specifier', 'import_spec', 'shorthand_property_identifier_pattern'];

interface Span {
  readonly start: number;
  readonly end: number;
}

interface Import extends Span {
  readonly lastLine: number;
  /** The names that it imports. Most languages reject importing the same name twice. */
  readonly bindings: readonly (Span & { readonly key: string })[];
}

function isImport(node: Node): boolean {
  if (!DECLARATION.test(node.type)) return IMPORT.test(node.type);
  return node.firstNamedChild?.childForFieldName('value')?.text.startsWith('require(') ?? false;
}

function bindingsOf(node: Node): Node[] {
  if (PACKAGE.test(node.type)) return [];
  const members = node.descendantsOfType(MEMBERS);
  if (members.length > 0) return members;
  const named = node.descendantsOfType(['import_clause', 'variable_declarator']);
  return named.length > 0 ? named.flatMap((each) => each.descendantsOfType('identifier').slice(0, 1)) : [node];
}

async function importsIn(path: string, text: string): Promise<Import[]> {
  const spanOf = ({ startIndex, endIndex }: Node): Span => ({ start: startIndex, end: endIndex });
  const found = await withSyntaxTree(path, Buffer.from(text), (root) =>
    root.namedChildren
      .filter((node) => isImport(node) && node.startPosition.column === 0)
      .map((node) => ({
        ...spanOf(node),
        lastLine: node.endPosition.row + 1,
        bindings: bindingsOf(node).map((each) => ({ ...spanOf(each), key: each.text.replaceAll(/[\s;]/g, '') })),
      })),
  );
  return found ?? [];
}

/** A file's import statements, as they are written. */
export async function importsOf(path: string, text: string): Promise<string[]> {
  return (await importsIn(path, text)).map(({ start, end }) => text.slice(start, end));
}

/** Splits a model's code into its body and the imports that the file does not have yet. */
export async function extractImports(
  file: { readonly path: string; readonly text: string },
  code: string,
): Promise<{ body: string; imports: string[] }> {
  const codeImports = await importsIn(file.path, code);
  if (codeImports.length === 0) return { body: code, imports: [] };
  const known = new Set(
    (await importsIn(file.path, file.text)).flatMap(({ bindings }) => bindings.map(({ key }) => key)),
  );
  const imports = codeImports.flatMap(({ start, end, bindings }) => {
    const repeated = bindings.filter(({ key }) => known.has(key));
    return repeated.length === bindings.length ? [] : removeSpans(code, { start, end }, repeated, /^,?\s*/);
  });
  return { body: removeSpans(code, { start: 0, end: code.length }, codeImports, /^\n/), imports };
}

/** The text of a span without the given parts, each with the separator that follows it. */
function removeSpans(text: string, { start, end }: Span, parts: readonly Span[], separator: RegExp): string {
  const kept = parts.map((part, i) => text.slice(part.end, parts[i + 1]?.start ?? end).replace(separator, ''));
  return text.slice(start, parts[0]?.start ?? end) + kept.join('');
}

/** Adds imports to a Go file's import block. Otherwise they follow the last import before `line`, or go at the top. */
export async function addImports(path: string, text: string, imports: string[], line: number): Promise<string> {
  if (imports.length === 0) return text;
  const inBlock = grammarOf(path) === 'go' && (await intoGoBlock(path, text, imports));
  if (inBlock) return inBlock;
  const last = (await importsIn(path, text)).findLast(({ lastLine }) => lastLine < line);
  const after = last?.lastLine ?? (await headerLines(path, text));
  return splice(text, { from: after + 1, to: after }, imports.join('\n').split('\n'));
}

/** Counts the lines that must stay at the very top: a shebang, a module's docstring or `'use strict'`. */
async function headerLines(path: string, text: string): Promise<number> {
  const isHeader = (node: Node): boolean =>
    node.type === 'hash_bang_line' ||
    /^(?:#!|\/\/!)/.test(node.text) ||
    (node.type === 'expression_statement' && node.firstNamedChild?.type === 'string');
  const lines = await withSyntaxTree(path, Buffer.from(text), (root) => {
    const end = root.namedChildren.findLast(isHeader)?.endPosition;
    return end ? end.row + Math.sign(end.column) : 0;
  });
  return lines ?? 0;
}

/** One import of a block, with the lines that it takes. */
interface Spec {
  readonly text: string;
  /** Without its quotes. */
  readonly path: string;
  readonly from: number;
  readonly to: number;
}

/** The file with these imports in its `import (…)` block, where gofmt leaves them. Null if it has no such block. */
async function intoGoBlock(path: string, text: string, imports: readonly string[]): Promise<string | null> {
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

/** The first import block's entries. Null unless its parentheses have their own lines, so lines can be inserted. */
function firstBlock(root: Node): Spec[] | null {
  const [block] = root.descendantsOfType('import_spec_list');
  if (!block) return null;
  const [opening, closing] = [block.startPosition.row + 1, block.endPosition.row + 1];
  const specs = specsIn(block);
  return specs.every(({ from, to }) => opening < from && to < closing) ? specs : null;
}

/** Standard library imports form the first group, the others form the second, and each group is sorted. */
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
