import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Language, type Node, Parser } from 'web-tree-sitter';
import { type Grammar, grammarOf } from './languages.ts';

export type { Node };

/** Parsing blocks its thread, so both its input and its time are bounded. */
export const MAX_PARSED_BYTES = 512 * 1024;
export const MAX_PARSE_MS = 2_000;

// web-tree-sitter has one WebAssembly instance per thread, and a grammar loaded into it is never freed.
let runtime: Promise<void> | undefined;
const grammars = new Map<Grammar, Promise<Language>>();

/**
 * Parses UTF-8 source and lends its tree to `read`, which must keep no node.
 * Null for a language without a grammar, and for a file too large or too slow to parse.
 */
export async function withSyntaxTree<T>(path: string, bytes: Uint8Array, read: (root: Node) => T): Promise<T | null> {
  const name = grammarOf(path);
  if (name === null || bytes.length > MAX_PARSED_BYTES) return null;

  const grammar = grammars.get(name) ?? loadGrammar(name);
  grammars.set(name, grammar);
  const language = await grammar;
  const parser = new Parser().setLanguage(language);
  const deadline = performance.now() + MAX_PARSE_MS;
  const tree = parser.parse(new TextDecoder().decode(bytes), null, {
    progressCallback: () => performance.now() > deadline,
  });
  try {
    return tree && read(tree.rootNode);
  } finally {
    tree?.delete();
    parser.delete();
  }
}

async function loadGrammar(name: Grammar): Promise<Language> {
  runtime ??= Parser.init();
  await runtime;
  const file = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`);
  return Language.load(new Uint8Array(await readFile(file)));
}
