import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { explainIssue } from './fault-wording.ts';
import { shapeOf, spelling, tidy } from './schema-shape.ts';
import { findSyntaxFault, hasTooManyTokens } from './yaml-syntax.ts';

export const MAX_YAML_BYTES = 64 * 1024;
const MAX_FAULTS = 10;
const MAX_EXPLAINED_ISSUES = 50;
const MAX_KEY_LENGTH = 120;

export interface YamlFault {
  /** As in `limits.usd` or `scope[2]`; empty when the fault is the whole file's. */
  readonly key: string;
  readonly line: number | null;
  /** Reads on from the key and a colon. It can quote the file, so it is untrusted text. */
  readonly message: string;
}

export type YamlResult<T> = { ok: true; value: T } | { ok: false; faults: YamlFault[] };

/** Reads untrusted YAML. An empty file is `{}`, and a key with nothing after it counts as left out. */
export function parseYaml<T>(text: string, schema: z.ZodType<T>): YamlResult<T> {
  const result = parseYamlLayer(text, schema);
  return result.ok ? { ok: true, value: result.value.parsed } : result;
}

/** As `parseYaml`, and also gives what the file says before defaults are filled in, which is what can be merged. */
export function parseYamlLayer<T>(text: string, schema: z.ZodType<T>): YamlResult<{ parsed: T; written: unknown }> {
  if (Buffer.byteLength(text) > MAX_YAML_BYTES) return refuse(`the file is larger than ${MAX_YAML_BYTES / 1024} KB`);
  // Decoding leaves U+FFFD in place of bytes that are not UTF-8, and UTF-16 is full of NULs.
  const undecoded = text.split('\n').findIndex((line) => line.includes('\0') || line.includes('\uFFFD'));
  if (undecoded >= 0) return refuse('the file is not UTF-8 text; save it as UTF-8', undecoded + 1);
  if (text.trimStart().startsWith('```')) return refuse('the file starts with a Markdown code fence; remove it');

  const lines = new LineCounter();
  const source = plainSpacing(text);
  if (hasTooManyTokens(source)) return refuse('the file has too many keys and values; check that it is the right file');
  const document = parseDocument(source, { lineCounter: lines, prettyErrors: false, merge: true, logLevel: 'error' });
  const lineAt = (offset: number | null): number | null => (offset === null ? null : lines.linePos(offset).line);

  const syntax = findSyntaxFault(document);
  if (syntax) return refuse(syntax.message, lineAt(syntax.offset));

  const data = toData(document);
  if (!data.ok) return data;

  const shape = shapeOf(schema);
  const written = tidy(data.value, shape);
  const result = schema.safeParse(written, { reportInput: true });
  if (result.success) return { ok: true, value: { parsed: result.data, written } };

  const faults = result.error.issues
    .slice(0, MAX_EXPLAINED_ISSUES)
    .flatMap((issue) => explainIssue(issue, shape, MAX_FAULTS))
    .map(({ path, message }) => ({ key: keyName(path), line: lineAt(offsetOf(document, path)), message }))
    .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  // zod goes on to measure a value of the wrong type, and only the first complaint about it makes sense.
  const firsts = faults.filter(({ key }, index) => key !== faults[index - 1]?.key);
  return { ok: false, faults: firsts.slice(0, MAX_FAULTS) };
}

/** Text copied from a web page has no-break spaces, which to YAML are letters. Those inside a value are kept. */
function plainSpacing(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \u00A0-]*(?:\w[\w-]*:[ \u00A0]+)?/gm, (start) => start.replaceAll('\u00A0', ' '));
}

function refuse(message: string, line: number | null = null): YamlResult<never> {
  return { ok: false, faults: [{ key: '', line, message }] };
}

function toData(document: Document): YamlResult<unknown> {
  for (const map of mapsIn(document.contents)) {
    map.items = map.items.filter(({ value }) => !(isScalar(value) && value.value === null && value.source === ''));
  }
  try {
    return { ok: true, value: document.toJS() ?? {} };
  } catch (error) {
    // The library throws a ReferenceError when aliases multiply, and a plain one for a merge of something not a map.
    const tooMany = error instanceof ReferenceError;
    return refuse(tooMany ? 'aliases expand too far; write the values out' : '`<<` can only merge keys with values');
  }
}

function* mapsIn(node: unknown): Generator<{ items: { value: unknown }[] }> {
  if (isSeq(node)) for (const item of node.items) yield* mapsIn(item);
  if (!isMap(node)) return;
  yield node;
  for (const { value } of node.items) yield* mapsIn(value);
}

/** Where the path is written, or else its nearest ancestor. */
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
    node.items.find(({ key }) => spelling(String(key)) === spelling(String(step)));
  return pair && { label: pair.key, value: pair.value };
}

function keyName(path: readonly PropertyKey[]): string {
  const steps = path.map((step, index) =>
    typeof step === 'number' ? `[${step}]` : `${index === 0 ? '' : '.'}${String(step)}`,
  );
  return steps.join('').slice(0, MAX_KEY_LENGTH);
}
