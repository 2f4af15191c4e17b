import { extname } from 'node:path';

const EXTENSIONS = {
  javascript: ['.js', '.jsx', '.mjs', '.cjs'],
  typescript: ['.ts', '.mts', '.cts'],
  tsx: ['.tsx'],
  python: ['.py', '.pyi'],
  go: ['.go'],
  rust: ['.rs'],
  java: ['.java'],
};

export type Grammar = keyof typeof EXTENSIONS;

const GRAMMARS = new Map(
  Object.entries(EXTENSIONS).flatMap(([name, extensions]) => extensions.map((each) => [each, name as Grammar])),
);

/** Null for a file that can only be read as text. */
export function grammarOf(path: string): Grammar | null {
  return GRAMMARS.get(extname(path).toLowerCase()) ?? null;
}
