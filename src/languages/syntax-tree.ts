import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Language as CompiledGrammar, type Node, Parser, Query, type QueryMatch } from 'web-tree-sitter';
import type { Grammar } from './language.ts';

export type { Node, QueryMatch };

/** Parsing blocks its thread, so both its input and its time are bounded. */
export const MAX_PARSED_BYTES = 512 * 1024;
const MAX_PARSE_MS = 2_000;

// web-tree-sitter has one WebAssembly instance per thread, and a grammar loaded into it is never freed.
let runtime: Promise<void> | undefined;
const compiledGrammars = new Map<Grammar, Promise<CompiledGrammar>>();
const compiledQueries = new Map<Grammar, Query>();

/**
 * Parses UTF-8 source and passes its tree to `read`, which must keep no node.
 * Returns null for a file that is too large or too slow to parse.
 */
export async function parseWith<T>(grammar: Grammar, bytes: Uint8Array, read: (root: Node) => T): Promise<T | null> {
  if (bytes.length > MAX_PARSED_BYTES) return null;
  const loading = compiledGrammars.get(grammar) ?? loadGrammar(grammar);
  compiledGrammars.set(grammar, loading);
  const compiled = await loading;

  const parser = new Parser().setLanguage(compiled);
  const tree = parser.parse(new TextDecoder().decode(bytes), null, timeLimit());
  try {
    return tree && read(tree.rootNode);
  } finally {
    tree?.delete();
    parser.delete();
  }
}

export function matchQueries(grammar: Grammar, root: Node): QueryMatch[] {
  const query =
    compiledQueries.get(grammar) ??
    new Query(root.tree.language, grammar.queries.map((file) => readFileSync(file)).join('\n'));
  compiledQueries.set(grammar, query);
  return query.matches(root, timeLimit());
}

function timeLimit(): { progressCallback(): boolean } {
  const deadline = performance.now() + MAX_PARSE_MS;
  return { progressCallback: () => performance.now() > deadline };
}

async function loadGrammar({ name }: Grammar): Promise<CompiledGrammar> {
  runtime ??= Parser.init();
  await runtime;
  const file = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`);
  return CompiledGrammar.load(new Uint8Array(await readFile(file)));
}
