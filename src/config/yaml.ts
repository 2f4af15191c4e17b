import {
  type Alias,
  CST,
  type Document,
  type ErrorCode,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import type { z } from 'zod';
import { coerce, explainIssue, inputSchemaOf, normalizeWord, TypedNumber } from './json-schema.ts';

export const MAX_YAML_BYTES = 64 * 1024;
const MAX_ERRORS = 10;
const MAX_EXPLAINED_ISSUES = 50;
const MAX_KEY_LENGTH = 120;
const MAX_YAML_DEPTH = 12;
const MAX_YAML_ALIASES = 50;
/** Some 1,200 lines of `key: value`. The library's check for repeated keys takes quadratic time. */
const MAX_YAML_TOKENS = 6_000;
const LAYOUT_TOKENS: readonly (string | null)[] = ['space', 'newline', 'comment'];

export const CURLY_QUOTES = 'curly quotes do not quote anything; use straight ones, or none';

interface SyntaxProblem {
  readonly offset: number | null;
  readonly message: string;
}

const NESTING_MESSAGE = `values are nested more than ${MAX_YAML_DEPTH} levels deep`;

const SYNTAX_MESSAGES: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: 'the indentation does not line up, or a bracket is not closed',
  BLOCK_AS_IMPLICIT_KEY: 'the indentation does not line up, or a value that holds ": " needs quotes',
  DUPLICATE_KEY: 'this key is given twice; keep one',
  MULTILINE_IMPLICIT_KEY: 'expected `key: value`, with a space after the colon',
  MULTIPLE_DOCS: 'the file holds more than one document; remove the `---` between them',
  RESOURCE_EXHAUSTION: NESTING_MESSAGE,
  TAB_AS_INDENT: 'YAML cannot be indented with tabs; use spaces',
  TAG_RESOLVE_FAILED: 'a value that starts with `!` needs quotes',
};

export interface YamlError {
  /** As in `limits.usd` or `scope[2]`; empty when the error concerns the whole file. */
  readonly key: string;
  readonly line: number | null;
  /** Follows the key and a colon. It can quote the file, so it is untrusted text. */
  readonly message: string;
}

export type YamlResult<T> = { ok: true; value: T } | { ok: false; errors: YamlError[] };

/** Reads untrusted YAML. An empty file is `{}`, and a key with nothing after it counts as left out. */
export function parseYaml<T>(text: string, schema: z.ZodType<T>): YamlResult<T> {
  const result = parseYamlLayer(text, schema);
  return result.ok ? { ok: true, value: result.value.parsed } : result;
}

/** Like `parseYaml`, but also returns the values without their defaults, so that files can be merged. */
export function parseYamlLayer<T>(text: string, schema: z.ZodType<T>): YamlResult<{ parsed: T; written: unknown }> {
  if (Buffer.byteLength(text) > MAX_YAML_BYTES) return fileError(`the file is larger than ${MAX_YAML_BYTES / 1024} KB`);
  // Detect other encodings: bytes that are not UTF-8 decode to U+FFFD, and UTF-16 is full of NULs.
  const badLineIndex = text.split('\n').findIndex((line) => line.includes('\0') || line.includes('\uFFFD'));
  if (badLineIndex >= 0) return fileError('the file is not UTF-8 text; save it as UTF-8', badLineIndex + 1);
  if (text.trimStart().startsWith('```')) return fileError('the file starts with a Markdown code fence; remove it');

  const lines = new LineCounter();
  const source = normalizeSpacing(text);
  if (hasTooManyTokens(source))
    return fileError('the file has too many keys and values; check that it is the right file');
  const document = parseDocument(source, { lineCounter: lines, prettyErrors: false, merge: true, logLevel: 'error' });
  const lineAt = (offset: number | null): number | null => (offset === null ? null : lines.linePos(offset).line);

  const syntax = findSyntaxProblem(document);
  if (syntax) return fileError(syntax.message, lineAt(syntax.offset));

  const data = toData(document);
  if (!data.ok) return data;

  const jsonSchema = inputSchemaOf(schema);
  const written = coerce(data.value, jsonSchema);
  const result = schema.safeParse(written, { reportInput: true });
  if (result.success) return { ok: true, value: { parsed: result.data, written } };

  const errors = result.error.issues
    .slice(0, MAX_EXPLAINED_ISSUES)
    .flatMap((issue) => explainIssue(issue, jsonSchema, MAX_ERRORS))
    .map(({ path, message }) => ({ key: keyName(path), line: lineAt(offsetOf(document, path)), message }))
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  // Report only the first issue for each key, because zod also checks the size of a value of the wrong type.
  const firstPerKey = errors.filter(({ key }, index) => key !== errors[index - 1]?.key);
  return { ok: false, errors: firstPerKey.slice(0, MAX_ERRORS) };
}

/** Replaces no-break spaces outside values. Text copied from a web page has them, and YAML reads them as letters. */
function normalizeSpacing(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \u00A0-]*(?:\w[\w-]*:[ \u00A0]+)?/gm, (start) => start.replaceAll('\u00A0', ' '));
}

function fileError(message: string, line: number | null = null): YamlResult<never> {
  return { ok: false, errors: [{ key: '', line, message }] };
}

function toData(document: Document): YamlResult<unknown> {
  for (const map of mapsIn(document.contents)) {
    map.items = map.items.filter(({ value }) => !(isScalar(value) && value.value === null && value.source === ''));
  }
  visit(document, {
    Scalar(key, node): void {
      const { value, source = '' } = node;
      if (key === 'key' || typeof value !== 'number') return;
      if (!Number.isInteger(value) || String(value) !== source) node.value = new TypedNumber(source, value);
    },
  });
  try {
    return { ok: true, value: document.toJS() ?? {} };
  } catch (error) {
    // The library throws a ReferenceError when aliases multiply, and a plain one for a merge of something not a map.
    const tooMany = error instanceof ReferenceError;
    return fileError(tooMany ? 'aliases expand too far; write the values out' : '`<<` can only merge keys with values');
  }
}

function* mapsIn(node: unknown): Generator<{ items: { value: unknown }[] }> {
  if (isSeq(node)) for (const item of node.items) yield* mapsIn(item);
  if (!isMap(node)) return;
  yield node;
  for (const { value } of node.items) yield* mapsIn(value);
}

/** Returns the offset of the path's key, or else that of its nearest ancestor. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number | null {
  let node: unknown = document.contents;
  let offset: number | null = null;
  for (const step of path) {
    const child = childOf(node, step);
    if (!isNode(child?.label)) break;
    offset = child.label.range?.[0] ?? offset;
    node = child.value;
  }
  return offset;
}

function childOf(node: unknown, step: PropertyKey): { label: unknown; value: unknown } | undefined {
  if (isSeq(node)) return { label: node.items[Number(step)], value: node.items[Number(step)] };
  if (!isMap(node)) return undefined;
  const pair =
    node.items.find(({ key }) => String(key) === String(step)) ??
    node.items.find(({ key }) => normalizeWord(String(key)) === normalizeWord(String(step)));
  return pair && { label: pair.key, value: pair.value };
}

function keyName(path: readonly PropertyKey[]): string {
  const steps = path.map((step, index) =>
    typeof step === 'number' ? `[${step}]` : `${index === 0 ? '' : '.'}${String(step)}`,
  );
  return steps.join('').slice(0, MAX_KEY_LENGTH);
}

/** Stops reading at the limit, so it is quick whatever the text contains. */
function hasTooManyTokens(text: string): boolean {
  let count = 0;
  for (const token of new Lexer().lex(text)) {
    if (!LAYOUT_TOKENS.includes(CST.tokenType(token)) && ++count > MAX_YAML_TOKENS) return true;
  }
  return false;
}

/** Returns the first reason not to convert the document to data. Later errors mostly follow from the first. */
function findSyntaxProblem(document: Document): SyntaxProblem | null {
  // Treat an unknown tag as an error. The library only warns and drops it, so `!docs/**` would become empty text.
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (!error) return findNodeProblem(document);
  return {
    offset: error.pos[0],
    message: SYNTAX_MESSAGES[error.code] ?? `not valid YAML: ${error.message.slice(0, 200)}`,
  };
}

function findNodeProblem(document: Document): SyntaxProblem | null {
  let problem: SyntaxProblem | null = null;
  let aliases = 0;
  visit(document, (_, node, ancestors) => {
    if (!isNode(node)) return undefined;
    const tooDeep = ancestors.filter(isCollection).length > MAX_YAML_DEPTH;
    const isCurly = isScalar(node) && node.type === 'PLAIN' && /^[“”„‘’«]/.test(node.source ?? '');
    const message =
      (tooDeep && NESTING_MESSAGE) ||
      (isCurly && CURLY_QUOTES) ||
      (isAlias(node) && checkAlias(node, ++aliases, document, ancestors));
    if (!message) return undefined;
    problem = { offset: node.range?.[0] ?? null, message };
    return visit.BREAK;
  });
  return problem;
}

function checkAlias(alias: Alias, count: number, document: Document, ancestors: readonly unknown[]): string | null {
  if (count > MAX_YAML_ALIASES) return `the file has more than ${MAX_YAML_ALIASES} aliases`;
  const target = alias.resolve(document);
  if (!target) return 'a value that starts with `*` needs quotes, unless it names an anchor above it';
  return ancestors.includes(target) ? 'an alias cannot be part of the value that it names' : null;
}
