import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { Language, type Node, Parser } from 'web-tree-sitter';

/** Parsing blocks the event loop, so both its input and its time are bounded. */
export type { Node };

export const MAX_PARSED_BYTES = 512 * 1024;
const MAX_PARSE_MS = 2_000;

const EXTENSIONS = {
  javascript: ['.js', '.jsx', '.mjs', '.cjs'],
  typescript: ['.ts', '.mts', '.cts'],
  tsx: ['.tsx'],
  python: ['.py', '.pyi'],
  go: ['.go'],
  rust: ['.rs'],
  java: ['.java'],
};

// web-tree-sitter has one WebAssembly instance per process, and a grammar loaded into it is never freed.
let runtime: Promise<void> | undefined;
const grammars = new Map<string, Promise<Language>>();

/**
 * Parses UTF-8 source and lends its tree to `read`, which must keep no node.
 * Null for a language without a grammar, and for a file too large or too slow to parse.
 */
export async function withSyntaxTree<T>(path: string, bytes: Uint8Array, read: (root: Node) => T): Promise<T | null> {
  const extension = extname(path).toLowerCase();
  const name = Object.entries(EXTENSIONS).find(([, extensions]) => extensions.includes(extension))?.[0];
  if (name === undefined || bytes.length > MAX_PARSED_BYTES) return null;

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

async function loadGrammar(name: string): Promise<Language> {
  runtime ??= Parser.init();
  await runtime;
  const file = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`);
  return Language.load(new Uint8Array(await readFile(file)));
}
