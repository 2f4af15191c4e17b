import {
  type Alias,
  CST,
  type Document,
  type ErrorCode,
  isAlias,
  isCollection,
  isNode,
  isScalar,
  Lexer,
  visit,
} from 'yaml';

const MAX_YAML_DEPTH = 12;
const MAX_YAML_ALIASES = 50;
/** Some 1,200 lines of `key: value`. The library's check for repeated keys takes quadratic time. */
const MAX_YAML_TOKENS = 6_000;
const LAYOUT_TOKENS: readonly (string | null)[] = ['space', 'newline', 'comment'];

export const CURLY_QUOTES = 'curly quotes do not quote anything; use straight ones, or none';

export interface SyntaxFault {
  readonly offset: number | null;
  readonly message: string;
}

const TOO_DEEP = `values are nested more than ${MAX_YAML_DEPTH} levels deep`;

const PLAIN_WORDS: Partial<Record<ErrorCode, string>> = {
  BAD_INDENT: 'the indentation does not line up, or a bracket is not closed',
  BLOCK_AS_IMPLICIT_KEY: 'the indentation does not line up, or a value that holds ": " needs quotes',
  DUPLICATE_KEY: 'this key is given twice; keep one',
  MULTILINE_IMPLICIT_KEY: 'expected `key: value`, with a space after the colon',
  MULTIPLE_DOCS: 'the file holds more than one document; remove the `---` between them',
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: 'YAML cannot be indented with tabs; use spaces',
  TAG_RESOLVE_FAILED: 'a value that starts with `!` needs quotes',
};

/** Stops reading at the limit, so it is quick whatever the text holds. */
export function hasTooManyTokens(text: string): boolean {
  let count = 0;
  for (const token of new Lexer().lex(text)) {
    if (!LAYOUT_TOKENS.includes(CST.tokenType(token)) && ++count > MAX_YAML_TOKENS) return true;
  }
  return false;
}

/** The first reason not to turn the document into data. Later errors mostly follow from the first. */
export function findSyntaxFault(document: Document): SyntaxFault | null {
  // An unknown tag is only a warning to the library, which then drops it: `!docs/**` would become an empty text.
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (!error) return findNodeFault(document);
  return { offset: error.pos[0], message: PLAIN_WORDS[error.code] ?? `not valid YAML: ${error.message.slice(0, 200)}` };
}

function findNodeFault(document: Document): SyntaxFault | null {
  let fault: SyntaxFault | null = null;
  let aliases = 0;
  visit(document, (_, node, ancestors) => {
    if (!isNode(node)) return undefined;
    const tooDeep = ancestors.filter(isCollection).length > MAX_YAML_DEPTH;
    const isCurly = isScalar(node) && node.type === 'PLAIN' && /^[“”„‘’«]/.test(node.source ?? '');
    const message =
      (tooDeep && TOO_DEEP) ||
      (isCurly && CURLY_QUOTES) ||
      (isAlias(node) && aliasFault(node, ++aliases, document, ancestors));
    if (!message) return undefined;
    fault = { offset: node.range?.[0] ?? null, message };
    return visit.BREAK;
  });
  return fault;
}

function aliasFault(alias: Alias, count: number, document: Document, ancestors: readonly unknown[]): string | null {
  if (count > MAX_YAML_ALIASES) return `the file has more than ${MAX_YAML_ALIASES} aliases`;
  const target = alias.resolve(document);
  if (!target) return 'a value that starts with `*` needs quotes, unless it names an anchor above it';
  return ancestors.includes(target) ? 'an alias cannot be part of the value that it names' : null;
}
