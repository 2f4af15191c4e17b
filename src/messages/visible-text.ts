import type { Image, ImageReference, Link, LinkReference } from 'mdast';
import { visible } from '../lib/format.ts';
import { fencesOf, type Markdown, nodesOf, parseMarkdown, type Span, sourceOf, spanOf } from '../lib/markdown.ts';
import { spellOut } from '../lib/text.ts';

const CUT_NOTE = '[The rest is left out: its Markdown is too long or too complex to read.]';
/** Unicode tag characters and variation selectors can hide whole sentences, so only this many are spelled out. */
const MAX_ENCODING_CHARACTERS = 16;

/** GitHub shows these tags as text. */
const SHOWN_TAGS = 'title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext';
/** A comment, a declaration or a tag, as a browser reads it: one that is never closed hides all that follows. */
const HTML_MARKUP = new RegExp(
  [
    '<!(?=--)[^]*?(?:-->|$)',
    '<(?:[!?]|/(?![a-z]))[^>]*>?',
    String.raw`<(?!/?(?:${SHOWN_TAGS})[\s>])(/?[a-z][^\s/>]*)(?:=\s*"[^"]*"?|=\s*'[^']*'?|[^>])*>?`,
  ].join('|'),
  'gi',
);
/** Matches a tag by CommonMark's grammar. The parser mistakes a tag for text if an unquoted value has a slash. */
const TAG = /<([a-z][a-z\d-]*)(?:\s+[a-z_:][\w.:-]*(?:\s*=\s*(?:[^\s"'=<>`]+|'[^']*'|"[^"]*"))?){1,50}\s*\/?>/gi;
const UNQUOTED_SLASH = /=\s*[^\s"'=]*\//;
const HTML_ADDRESS = /\s(src|href)\s{0,20}=\s{0,20}["']?\s{0,20}([^\s"'<>]{1,2000})(?=["'\s>])/i;
const QUOTING_TAG = /^<(\/?)(?:pre|code|blockquote)>$/i;
const NUMERIC_REFERENCE = /&#(x[\da-f]{1,6}|\d{1,7});/gi;

/** A part of the source that is shown as `text`. */
interface Edit extends Span {
  readonly text: string;
}

/**
 * Returns what a reader on GitHub can see of a text, still as Markdown. It removes comments, unused definitions, image
 * alt text, link titles and HTML attributes. Invisible characters are removed from prose, and spelled out in code.
 */
export function asSeen(text: string | null | undefined): string {
  const markdown = parseMarkdown(text ?? '');
  return seenFrom(markdown, editsOf(markdown), 0);
}

/** As `asSeen`, from the first line that matches and is not hidden, quoted or code. Null when there is none. */
export function asSeenFromLine(text: string, pattern: RegExp): string | null {
  const markdown = parseMarkdown(text);
  const edits = editsOf(markdown);
  const excluded = notOwnWords(markdown, edits);
  let offset = 0;
  for (const line of markdown.source.slice(0, readableEnd(markdown)).split('\n')) {
    const at = offset + line.length - line.trimStart().length;
    if (pattern.test(visible(line)) && !excluded.some(({ start, end }) => start <= at && at < end))
      return seenFrom(markdown, edits, at);
    offset += line.length + 1;
  }
  return null;
}

/** Returns the author's own words: the text, with a space in place of each part that is hidden, quoted or code. */
export function ownWords(text: string): string {
  const markdown = parseMarkdown(text);
  const source = markdown.source.slice(0, readableEnd(markdown));
  let [words, at] = ['', 0];
  for (const { start, end } of notOwnWords(markdown, editsOf(markdown)).sort((a, b) => a.start - b.start)) {
    if (start >= at) words += `${source.slice(at, start)} `;
    at = Math.max(at, end);
  }
  return visible(words + source.slice(at)).trim();
}

function notOwnWords(markdown: Markdown, edits: readonly Edit[]): Span[] {
  return [...edits, ...nodesOf(markdown.tree, 'blockquote').map(spanOf), ...htmlQuotes(edits)];
}

function seenFrom(markdown: Markdown, edits: readonly Edit[], from: number): string {
  const limit = readableEnd(markdown);
  let [seen, at] = ['', from];
  for (const { start, end, text } of edits) {
    if (start >= limit || end <= at) continue;
    // Show nothing of an edit that starts inside hidden text.
    if (start >= at) seen += seenProse(markdown.source.slice(at, start)) + text;
    at = end;
  }
  seen += seenProse(markdown.source.slice(at, limit));
  let encoded = 0;
  const limited = seen.replaceAll(/<U\+(?:E0[\dA-F]{3}|FE0[\dA-F])>/g, (spelling) =>
    ++encoded > MAX_ENCODING_CHARACTERS ? '<U+…>' : spelling,
  );
  return (limit < markdown.source.length ? `${limited.trimEnd()}\n\n${CUT_NOTE}` : limited).trim();
}

/**
 * Returns the offset up to which the text is safe to show. If the unparsed rest may hold a definition, that is before
 * the first possible reference, which the definition could turn into hidden alt text or a link's label.
 */
function readableEnd(markdown: Markdown): number {
  if (!markdown.source.includes(']:', markdown.end)) return markdown.end;
  const ambiguousNode = nodesOf(markdown.tree, 'paragraph', 'heading', 'table').find((node) =>
    /[!\]]\[/.test(sourceOf(markdown, node)),
  );
  return ambiguousNode ? spanOf(ambiguousNode).start : markdown.end;
}

function seenProse(text: string): string {
  return visible(text).replaceAll(NUMERIC_REFERENCE, (reference, digits: string) =>
    visible(String.fromCodePoint(Math.min(Number(`0${digits}`), 0x10ffff))) ? reference : '',
  );
}

/** Returns the edits in source order, with an outer edit before those nested in it. */
function editsOf(markdown: Markdown): Edit[] {
  const { tree } = markdown;
  const cited = new Set(
    nodesOf(
      { ...tree, children: tree.children.filter(({ type }) => type !== 'footnoteDefinition') },
      'footnoteReference',
    ).map(({ identifier }) => identifier),
  );
  const hidden = [
    ...nodesOf(tree, 'definition'),
    // Only the first definition of a footnote is shown.
    ...nodesOf(tree, 'footnoteDefinition').filter(({ identifier }) => !cited.delete(identifier)),
    ...nodesOf(tree, 'table').flatMap(({ children, align }) =>
      children.flatMap((row) => row.children.slice(align?.length)),
    ),
  ];
  return [
    ...hidden.map((node) => ({ ...spanOf(node), text: '' })),
    ...htmlEdits(markdown),
    ...linkEdits(markdown),
    ...codeEdits(markdown),
  ].sort((a, b) => a.start - b.start || b.end - a.end);
}

function codeEdits(markdown: Markdown): Edit[] {
  const fences = new Map(fencesOf(markdown).map((fence) => [spanOf(fence.node).start, fence]));
  return nodesOf(markdown.tree, 'code', 'inlineCode').map((node) => {
    const written = sourceOf(markdown, node);
    const fence = fences.get(spanOf(node).start);
    if (!fence) return { ...spanOf(node), text: spellOut(written) };
    // Keep only the language of the opening line, and close an open fence, which would swallow the next comment.
    const language = /^[\w+#.-]{1,20}$/.exec(fence.node.lang ?? '')?.[0] ?? '';
    const closing = !fence.isClosed && markdown.tree.children.includes(node) ? `\n${fence.marks}` : '';
    return { ...spanOf(node), text: fence.marks + language + spellOut(written.replace(/^[^\n]*/, '')) + closing };
  });
}

/** Links and images keep their address, which a person can look at. A definition's is given where it is first used. */
function linkEdits(markdown: Markdown): Edit[] {
  const definitions = nodesOf(markdown.tree, 'definition').reverse();
  const unused = new Map(definitions.map(({ identifier, url }) => [identifier, url]));
  const addressOf = (node: Link | Image | LinkReference | ImageReference): string => {
    const address = 'url' in node ? node.url : (unused.get(node.identifier) ?? '');
    if ('identifier' in node) unused.delete(node.identifier);
    return /^\S{1,2000}$/.test(address) ? visible(address) : '';
  };
  return nodesOf(markdown.tree, 'link', 'linkReference', 'image', 'imageReference').flatMap((node) => {
    const span = spanOf(node);
    if (!('children' in node)) return { ...span, text: `![](${addressOf(node)})` };
    if (markdown.source[span.start] !== '[') return [];
    const last = node.children.at(-1);
    return last ? { start: spanOf(last).end, end: span.end, text: `](${addressOf(node)})` } : { ...span, text: '' };
  });
}

/** All raw HTML is read as one text, since a comment or an attribute that one block opens runs on into the next. */
function htmlEdits(markdown: Markdown): Edit[] {
  let html = '';
  for (const node of nodesOf(markdown.tree, 'html')) {
    const values = node.value.split('\n');
    // Pad each line to its source length, because the parser strips blockquote markers from `node.value`.
    const lines = sourceOf(markdown, node)
      .split('\n')
      .map((line, i) => (values[i] ?? '').trimStart().padStart(line.length));
    html = html.padEnd(spanOf(node).start) + lines.join('\n');
  }
  const unparsedTags = [...markdown.source.matchAll(TAG)].filter(([tag]) => UNQUOTED_SLASH.test(tag));
  return [...html.padEnd(markdown.end).matchAll(HTML_MARKUP), ...unparsedTags].map(
    ({ 0: markup, 1: name = '', index }) => {
      const [, attribute, address] = (/^(?:a|img|video)$/i.test(name) && HTML_ADDRESS.exec(markup)) || [];
      const tag = `<${name}${address ? ` ${attribute}="${visible(address)}"` : ''}>`;
      return { start: index, end: index + markup.length, text: /^\/?[\w-]{1,30}$/.test(name) ? tag : '' };
    },
  );
}

function htmlQuotes(edits: readonly Edit[]): Span[] {
  const [quotes, open]: [Span[], number[]] = [[], []];
  for (const { start, end, text } of edits) {
    const slash = QUOTING_TAG.exec(text)?.[1];
    if (slash === '') open.push(start);
    if (slash === '/') quotes.push({ start: open.pop() ?? start, end });
  }
  return [...quotes, ...open.map((start) => ({ start, end: Number.POSITIVE_INFINITY }))];
}
