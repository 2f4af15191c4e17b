// Alters source files for one test run, to learn what the tests really execute, assert and need.
import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path';
import { findGrammar } from './index.ts';
import type { Edit, ProbeSyntax, TestNode } from './probe-syntax.ts';
import { type Node, parseWith } from './syntax-tree.ts';

const BLOCKS = [
  'program',
  'module',
  'block',
  'statement_block',
  'statement_list',
  'constructor_body',
  'switch_case',
  'compound_statement',
];
const CONDITIONS = ['binary_expression', 'boolean_operator'];
const CONNECTIVES = ['&&', '||', 'and', 'or'];

const SLASH_STAR_COMMENTS = /^\.(?:[cm]?[jt]sx?|go|rs|java|kt|scala|groovy|[ch]|cc|[ch]pp|cxx|mm?|cs|swift|php|dart)$/;
const HASH_COMMENTS = /^\.(?:sh|bash|zsh|rb|p[lm]|r|jl|exs?|nim|ps1|awk)$/;

/** Lines count from 0, and `end` is not among them. */
export interface Lines {
  readonly start: number;
  readonly end: number;
}

export interface TestDefinition extends Lines {
  /** Null where it is computed at run time. */
  readonly title: string | null;
  /** Its body without white space, which is equal for two tests of the same case. */
  readonly body: string;
}

export interface Marked {
  readonly content: Buffer;
  /** False if a line lies where no mark can go, such as in a declaration of a compiled language. */
  readonly isComplete: boolean;
}

/** A file without one of its statements, or without one side of a condition. */
export interface Mutant extends Lines {
  readonly removed: string;
  content(): Buffer;
}

interface Parsed {
  readonly root: Node;
  readonly source: string;
  readonly syntax: ProbeSyntax;
}

/** Makes the functions around these lines create a folder when they run. Null for a file that cannot be parsed. */
export function markLines(
  path: string,
  bytes: Buffer,
  rows: readonly number[],
  folder: string,
): Promise<Marked | null> {
  return withParsed(path, bytes, ({ root, source, syntax }) => {
    const lines = source.split('\n');
    const enclosing = rows.map((row) => {
      const column = Math.max(lines[row]?.search(/\S/) ?? 0, 0);
      const body = bodyAround(root.descendantForPosition({ row, column }), syntax);
      return body ? syntax.mark(body, folder, source) : [];
    });
    const declared = root
      .descendantsOfType([...syntax.functions])
      .flatMap((node) => (rows.includes(node.startPosition.row) ? (node.childForFieldName('body') ?? []) : []))
      .flatMap((body) => syntax.mark(body, folder, source));
    return {
      content: edited(source, [...enclosing.flat(), ...declared]),
      isComplete: enclosing.every((edits) => edits.length > 0),
    };
  });
}

/** Makes a file create a folder when it is loaded. Null in a language whose files are not run. */
export function markLoad(path: string, bytes: Buffer, folder: string): Promise<Buffer | null> {
  return withParsed(path, bytes, ({ root, source, syntax }) =>
    syntax.runsOnLoad ? edited(source, syntax.mark(root, folder, source)) : null,
  );
}

function bodyAround(start: Node | null, syntax: ProbeSyntax): Node | null {
  let isInert = false;
  for (let node = start; node; node = node.parent) {
    const { parent } = node;
    isInert ||= syntax.isInert?.(node) ?? false;
    if (!parent) return syntax.runsOnLoad ? node : null;
    if (!isInert && syntax.functions.includes(parent.type) && parent.childForFieldName('body')?.id === node.id)
      return node;
  }
  return null;
}

export async function findTests(path: string, bytes: Buffer): Promise<TestDefinition[]> {
  return (await withParsed(path, bytes, ({ root, syntax }) => syntax.findTests(root).map(describe))) ?? [];
}

function describe({ title, extent: [first, last], definition }: TestNode): TestDefinition {
  const body = (definition.childForFieldName('body') ?? definition).text.replaceAll(/\s/g, '');
  return { title, body, start: first.startPosition.row, end: last.endPosition.row + 1 };
}

/** Plants a case that must fail in the chosen tests, or else in the first. Null if the file has no test to plant in. */
export function plantCanaries(
  path: string,
  bytes: Buffer,
  isChosen: (test: TestDefinition) => boolean,
): Promise<{ content: Buffer; titles: string[] } | null> {
  return withParsed(path, bytes, ({ root, source, syntax }) => {
    const tests = syntax.findTests(root);
    const chosen = tests.filter((test) => isChosen(describe(test)));
    const planted = (chosen.length > 0 ? chosen : tests.slice(0, 1))
      .map((test) => ({ test, edits: syntax.plantCanary(test.definition, source) }))
      .filter(({ edits }) => edits.length > 0);
    if (planted.length === 0) return null;
    // A title that another test shares would not say which of the two passed.
    const others = tests.filter((test) => !planted.some((each) => each.test === test)).map(({ title }) => title);
    const titles = planted.flatMap(({ test: { title } }) => (title === null || others.includes(title) ? [] : title));
    return {
      content: edited(
        source,
        planted.flatMap(({ edits }) => edits),
      ),
      titles,
    };
  });
}

/** Removes each statement, and each side of a condition, that lies within these lines. Outer ones come first. */
export async function mutantsOf(path: string, bytes: Buffer, { start, end }: Lines): Promise<Mutant[]> {
  const mutants = await withParsed(path, bytes, ({ root, source, syntax }) => {
    const { types, replacement } = syntax.removable;
    const removalsAt = (node: Node): { removed: Node; text: string }[] => {
      if (types.includes(node.type)) {
        const isRemovable = BLOCKS.includes(node.parent?.type ?? '') && !syntax.isInert?.(node);
        return isRemovable ? [{ removed: node, text: replacement }] : [];
      }
      const [left, operator, right] = ['left', 'operator', 'right'].map((field) => node.childForFieldName(field));
      if (!left || !right || !CONNECTIVES.includes(operator?.text ?? '')) return [];
      const sides = [
        { removed: left, text: right.text },
        { removed: right, text: left.text },
      ];
      // In `a && b && c`, the inner condition yields `a` and `b`.
      return sides.filter(({ removed }) => removed.childForFieldName('operator')?.text !== operator?.text);
    };
    const nodes = root.descendantsOfType([...types, ...CONDITIONS], { row: start, column: 0 }, { row: end, column: 0 });
    return nodes.flatMap((node) =>
      removalsAt(node)
        .filter(({ removed }) => removed.startPosition.row >= start && removed.endPosition.row < end)
        .map(({ removed, text }) => {
          const edit = { start: node.startIndex, end: node.endIndex, text };
          const lines = { start: removed.startPosition.row, end: removed.endPosition.row + 1 };
          return { ...lines, removed: removed.text, content: (): Buffer => edited(source, [edit]) };
        }),
    );
  });
  return mutants ?? [];
}

/** Appends text that is never executed. Null for a file whose comment syntax is unknown. */
export function withComment(path: string, bytes: Buffer, comment: Buffer): Buffer | null {
  const [extension, text] = [extname(path).toLowerCase(), comment.toString()];
  const append = (ending: string): Buffer => Buffer.concat([bytes, Buffer.from(`\n${ending}\n`)]);
  // Rust's comments nest, so an opening mark is broken up too.
  if (SLASH_STAR_COMMENTS.test(extension)) return append(`/*\n${text.replaceAll(/\*(?=\/)|\/(?=\*)/g, '$& ')}\n*/`);
  if (extension === '.py') return append(`r'''\n${text.replaceAll(/'(?='')/g, "' ")}\n'''`);
  return HASH_COMMENTS.test(extension) ? append(text.replaceAll(/^/gm, '# ')) : null;
}

/** Keeps a file's text, and makes it invalid in any language. */
export function withSyntaxError(bytes: Buffer): Buffer {
  const start = bytes.toString('latin1', 0, 2) === '#!' ? bytes.indexOf('\n') + 1 : 0;
  return Buffer.concat([bytes.subarray(0, start), Buffer.from(') ] }\n'), bytes.subarray(start)]);
}

async function withParsed<T>(path: string, bytes: Buffer, use: (parsed: Parsed) => T | null): Promise<T | null> {
  const grammar = findGrammar(path);
  if (!grammar || !isUtf8(bytes)) return null;
  const source = new TextDecoder().decode(bytes);
  return parseWith(grammar, bytes, (root) => use({ root, source, syntax: grammar.probes }));
}

/** Applies edits that do not overlap. One that is given twice is made once. */
function edited(source: string, edits: readonly Edit[]): Buffer {
  const distinct = new Map(edits.map((edit) => [`${edit.start} ${edit.text}`, edit]));
  let [text, at] = ['', 0];
  for (const edit of [...distinct.values()].sort((a, b) => a.start - b.start)) {
    text += source.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return Buffer.from(text + source.slice(at));
}
