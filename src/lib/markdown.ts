// The one place where Markdown is parsed. It follows CommonMark with GitHub's extensions.
import { createContext, Script } from 'node:vm';
import type { Code, Nodes, Root } from 'mdast';
import { fromMarkdown, type Options } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { visit } from 'unist-util-visit';
import { z } from 'zod';

// The parser takes quadratic time on some inputs, and anyone can write a comment. The limits count work instead of
// time, so that a text is read in the same way on a busy machine.
const MAX_LENGTH = 100_000;
const MAX_LINES = 5_000;
/** How wide the markers and indentation of nested quotes and lists may be. */
const MAX_NESTING_COLUMNS = 40;
/** Lines, table cells and nested blocks, outside fenced code. */
const MAX_BLOCKS = 4_000;
/** At each of a paragraph's marks, the parser may scan all of that paragraph. This limits the sum of those scans. */
const MAX_SCANNED = 40_000_000;
const MARKS: readonly (readonly [pattern: RegExp, weight: number])[] = [
  [/\]|`+|(?<![a-z])[hw]/gi, 1],
  [/<[!?]|\]\(|www\.|:\/\/|[^\p{L}\p{N}\s]{8}|&\w{1,40};/giu, 10],
];
/** For a slow input that the limits above do not foresee. */
const TIME_LIMIT_MS = 5_000;
const CALL_PARSE = new Script('parse()');
const CONTEXT = createContext();

/** None of these changes what is code, a quote, a link or hidden, and they are the slowest to parse. */
const DISABLED_CONSTRUCTS = ['attention', 'strikethrough', 'emailAutolink'];
const GFM = gfm();
/** GFM's nodes without its transform, which makes nodes that have no position. */
const GFM_NODES = gfmFromMarkdown().map((extension) => ({ ...extension, transforms: [] }));

const timeoutSchema = z.object({ code: z.literal('ERR_SCRIPT_EXECUTION_TIMEOUT') });

type Extension = NonNullable<Options['extensions']>[number];
type Construct = Exclude<NonNullable<Extension['document']>[string], unknown[] | undefined>;

export interface Markdown {
  /** The text with LF endings and no byte order mark. The nodes' offsets point into it. */
  readonly source: string;
  readonly tree: Root;
  /** How much of `source` was parsed. A text beyond the limits is parsed up to the last blank line within them. */
  readonly end: number;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

class LimitReached extends Error {
  readonly offset: number;

  constructor(offset: number) {
    super('The Markdown is too complex to parse.');
    this.offset = offset;
  }
}

/** `disabled` names further constructs of micromark that are read as plain text. */
export function parseMarkdown(text: string, disabled: readonly string[] = []): Markdown {
  const source = text.replace(/^\uFEFF+/, '').replaceAll(/\r\n?/g, '\n');
  const parse = (end: number, limits: readonly Extension[]): Markdown => {
    const extensions = [GFM, { disable: { null: [...DISABLED_CONSTRUCTS, ...disabled] } }, ...limits];
    CONTEXT.parse = (): Root => fromMarkdown(source.slice(0, end), { extensions, mdastExtensions: GFM_NODES });
    try {
      return { source, end, tree: CALL_PARSE.runInContext(CONTEXT, { timeout: TIME_LIMIT_MS }) };
    } catch (error) {
      if (error instanceof LimitReached) return parse(blankLineBefore(error.offset), []);
      if (timeoutSchema.safeParse(error).success) return { source, end: 0, tree: { type: 'root', children: [] } };
      throw error;
    }
  };
  const blankLineBefore = (offset: number): number => Math.max(0, source.lastIndexOf('\n\n', offset - 1));
  const maxEnd = source.slice(0, MAX_LENGTH).split('\n', MAX_LINES).join('\n').length;
  return parse(maxEnd < source.length ? blankLineBefore(maxEnd) : maxEnd, [workLimit(source)]);
}

/**
 * Returns an extension that counts the parser's work and throws `LimitReached` at a limit. Its construct never matches.
 * The parser tries it wherever a quote or list could start, which is never in a fence.
 */
function workLimit(source: string): Extension {
  let [blocks, scanned, countedUpTo] = [0, 0, 0];
  let paragraph = { start: 0, marks: 0 };
  const count = (offset: number): void => {
    const start = countedUpTo;
    countedUpTo = source.indexOf('\n', offset) + 1 || source.length;
    const line = source.slice(offset, countedUpTo);
    if (/^(?:[ \t]*\n|[-*+] \S)/.test(line)) paragraph = { start: offset, marks: 0 };
    const marks = MARKS.reduce((sum, [pattern, weight]) => sum + weight * (line.match(pattern)?.length ?? 0), 0);
    scanned += paragraph.marks * (countedUpTo - start) + marks * (countedUpTo - paragraph.start);
    paragraph.marks += marks;
    blocks += line.split('|').length - 1;
  };
  const construct: Construct = {
    tokenize(_effects, _ok, nok): typeof nok {
      const { offset, column } = this.now();
      if (offset >= countedUpTo) count(offset);
      if (++blocks > MAX_BLOCKS || scanned > MAX_SCANNED || column > MAX_NESTING_COLUMNS)
        throw new LimitReached(offset);
      return nok;
    },
  };
  // Register it for each block marker too, since those constructs are tried before the catch-all `null` ones.
  const starts = Array.from('>-*+[0123456789', (mark) => [mark.charCodeAt(0), construct]);
  return { document: { ...Object.fromEntries(starts), null: construct } };
}

/** The nodes of these types, in the order of the text. */
export function nodesOf<Type extends Nodes['type']>(tree: Nodes, ...types: Type[]): Extract<Nodes, { type: Type }>[] {
  const found: Nodes[] = [];
  visit(tree, (node) => void found.push(node));
  return found.filter((node): node is Extract<Nodes, { type: Type }> => types.some((type) => type === node.type));
}

export function spanOf({ position }: Nodes): Span {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

export function sourceOf({ source }: Markdown, node: Nodes): string {
  const { start, end } = spanOf(node);
  return source.slice(start, end);
}

export interface Fence {
  readonly node: Code;
  /** The backticks or tildes that open it. */
  readonly marks: string;
  readonly lines: readonly string[];
  readonly isClosed: boolean;
}

/** The fenced code blocks, without the indented ones. */
export function fencesOf(markdown: Markdown): Fence[] {
  return nodesOf(markdown.tree, 'code').flatMap((node) => {
    const sourceLines = sourceOf(markdown, node).split('\n');
    const marks = /^(?:`+|~+)/.exec(sourceLines[0] ?? '')?.[0];
    if (!marks) return [];
    const lines = node.value === '' && sourceLines.length <= 2 ? [] : node.value.split('\n');
    const isClosed = lines.length === sourceLines.length - 2 && (sourceLines.at(-1) ?? '').includes(marks);
    return { node, marks, lines, isClosed };
  });
}

/** Rewrites the source: each of the nodes, which must not overlap, by `inside`, and the text around them by `outside`. */
export function mapSource<Node extends Nodes>(
  { source }: Markdown,
  nodes: readonly Node[],
  inside: (node: Node) => string,
  outside: (text: string) => string,
): string[] {
  let at = 0;
  const parts = nodes.flatMap((node) => {
    const { start, end } = spanOf(node);
    const before = source.slice(at, start);
    at = end;
    return [outside(before), inside(node)];
  });
  return [...parts, outside(source.slice(at))];
}

/** Removes the comments from raw HTML. One that is never closed hides the rest. */
export function withoutComments(html: string): string {
  return html.replaceAll(/<!--.*?(?:-->|$)/gs, ' ');
}
