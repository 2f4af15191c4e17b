// Finds the references in a text, where GitHub would show a reader a link.
import { nodesOf, parseMarkdown, withoutComments } from '../../lib/markdown.ts';
import { isBareHash, parseReference, SHORT_REFERENCE } from '../task/reference.ts';

/** This is far more than are ever fetched, so that the surplus is still reported as too many. */
const MAX_FOUND = 50;

const URL_IN_HTML = /https?:\/\/[^\s"'<>()[\]|]{0,2000}[\w/]/gi;
const CODE_IN_HTML = /<(pre|code)\b.*?(?:<\/\1>|$)/gis;
/** A numbered line as PHP, gdb, Dart or Docker print it, pasted without a fence. */
const NUMBERED_OUTPUT = /^\s*#\d+(?:\s{2}|\s(?:0x|\d+\.\d|[[{/]|[A-Z]:\\|DONE|CACHED|ERROR|\S+ ?\(\S*\d*\)))/;
/** After these words, a number counts something else than issues. */
const ORDINAL = /\b(?:argument|attempt|build|case|frame|item|line|parameter|row|run|step|thread|try|worker) #\d+/gi;

/** Bare hashes come last, since only the first few references are fetched and a hash is the least sure. */
export function findReferences(texts: readonly string[]): string[] {
  const found = [...new Set(texts.flatMap(candidatesIn))].filter(parseReference);
  return [...found.filter((each) => !isBareHash(each)), ...found.filter(isLikelyHash)].slice(0, MAX_FOUND);
}

function candidatesIn(text: string): string[] {
  const { tree } = parseMarkdown(text);
  const definitions = nodesOf(tree, 'definition');
  // A link's words may name anything. Only its address counts.
  const labels = new Set(nodesOf(tree, 'link', 'linkReference').flatMap((link) => nodesOf(link, 'text', 'inlineCode')));
  return nodesOf(tree, 'text', 'inlineCode', 'link', 'linkReference', 'html').flatMap((node) => {
    if (node.type === 'link') return node.url;
    if (node.type === 'linkReference')
      return definitions.find((each) => each.identifier === node.identifier)?.url ?? [];
    if (node.type === 'html') return withoutComments(node.value).replaceAll(CODE_IN_HTML, ' ').match(URL_IN_HTML) ?? [];
    if (labels.has(node)) return [];
    if (node.type === 'text') return shortReferencesIn(node.value);
    return isBareHash(node.value) ? node.value : [];
  });
}

function shortReferencesIn(prose: string): string[] {
  const hasTrace = /^\s*#0\s/m.test(prose);
  return prose
    .split('\n')
    .filter((line) => !NUMBERED_OUTPUT.test(line) && !(hasTrace && /^\s*#\d/.test(line)))
    .flatMap((line) => line.replaceAll(ORDINAL, '').match(SHORT_REFERENCE) ?? []);
}

/** Leaves out numbers, and words such as "defaced". */
function isLikelyHash(word: string): boolean {
  return isBareHash(word) && /\d/.test(word) && /[a-f]/i.test(word);
}
