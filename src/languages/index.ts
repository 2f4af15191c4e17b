import { extname } from 'node:path';
import type { HostToolchain } from '../sandbox/host-toolchains.ts';
import { cmake } from './cmake/index.ts';
import { go } from './go/index.ts';
import { java } from './java/index.ts';
import type { Grammar, Language, Tooling } from './language.ts';
import { node } from './node/index.ts';
import { python } from './python/index.ts';
import { rust } from './rust/index.ts';

/** In order of precedence for detection. Python and CMake are last, since repositories of every kind have files in them. */
export const LANGUAGES: readonly Language[] = [node, go, rust, java, python, cmake];

const GRAMMARS = new Map(
  LANGUAGES.flatMap(({ grammars }) => grammars).flatMap((grammar) => grammar.extensions.map((it) => [it, grammar])),
);

export function loadToolings(): Promise<Tooling[]> {
  return Promise.all(LANGUAGES.map((language) => language.loadTooling()));
}

export async function loadHostToolchains(): Promise<HostToolchain[]> {
  return (await loadToolings()).map(({ host }) => host);
}

/** Returns null for a file that can only be read as text. */
export function findGrammar(path: string): Grammar | null {
  return GRAMMARS.get(extname(path).toLowerCase()) ?? null;
}

/** Returns the name of a file's grammar, such as `python`. */
export function grammarOf(path: string): string | null {
  return findGrammar(path)?.name ?? null;
}
