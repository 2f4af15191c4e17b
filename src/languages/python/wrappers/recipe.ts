import type { TreeFiles } from '../../../lib/files.ts';
import { quote } from '../../shell-line.ts';
import type { Pyproject } from '../pyproject.ts';

/** Stands for a part of a value that only the tool itself could work out. A word that holds it is left out. */
export const UNKNOWN = '\uFFFD';
const MAX_ROUNDS = 10;
const MAX_EXPANDED_CHARS = 50_000;

/** What a tool such as tox or make would do for one command, as its file says. */
export interface Recipe {
  readonly file: string;
  /** Lines of shell. Each starts anew in `folder`. */
  readonly commands: readonly string[];
  readonly variables?: Readonly<Record<string, string>>;
  readonly folder?: string;
  /** Present when the tool would make an environment of its own, for which it would need a network. */
  readonly needs?: Needs;
}

/** What to install, in pip's words: `six>=1`, `-r a.txt`, `-c b.txt`, `.[extra]`, `--group name`. */
export interface Needs {
  readonly lines: readonly string[];
  /** The lines that replace those, by the minor version of Python 3 that they are for. */
  readonly byPython?: ReadonlyMap<number, readonly string[]>;
}

export interface Repository {
  readonly files: TreeFiles;
  readonly paths: ReadonlySet<string>;
  readonly pyproject: Pyproject;
}

/** Takes the words after the tool's name. Returns null when the repository has nothing of that name for the tool. */
export type RecipeReader = (repository: Repository, args: readonly string[]) => Promise<Recipe | null>;

/** Replaces every match, and then those in the replacements. A text that grows past the limit is unknown. */
export function expand(text: string, pattern: RegExp, replace: (name: string) => string): string {
  let result = text;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    let size = result.length;
    const next = result.replace(pattern, (_, name: string) => {
      const value = size > MAX_EXPANDED_CHARS ? '' : replace(name);
      size += value.length;
      return value;
    });
    if (size > MAX_EXPANDED_CHARS) return UNKNOWN;
    if (next === result) break;
    result = next;
  }
  return result;
}

/** The comma-separated values of an option, however often and in whichever form it is given. */
export function valuesOf(args: readonly string[], option: RegExp): string[] {
  const words = args.flatMap((word) => /^(--[\w-]+)=(.*)$|^(-[a-z])(.+)$/.exec(word)?.slice(1).filter(Boolean) ?? word);
  return words.filter((_, index) => option.test(words[index - 1] ?? '')).flatMap((value) => value.split(','));
}

/** The words after `--`, which tox and nox pass on to the tests. */
export function passedOn(args: readonly string[]): string[] {
  return args.includes('--') ? args.slice(args.indexOf('--') + 1) : [];
}

export function joinWords(words: readonly string[]): string {
  return words.map(quote).join(' ');
}
