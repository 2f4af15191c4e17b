export interface Word {
  /** What the program receives, unless the shell expands a pattern in it. */
  readonly text: string;
  /** As it was written, so that passing it on keeps its quotes and patterns. */
  readonly raw: string;
}

export const MAX_LINE_CHARS = 10_000;

/** Blanks, `&&`, or one piece of a word: single-quoted, double-quoted, escaped or bare. */
const TOKEN = /([ \t]+)|(&&)|'([^']*)'|"((?:[^"\\$`]|\\[^\n])*)"|\\([^\n])|([^\s'"\\$`&|;<>()]+)/gy;

/**
 * Splits `a x && b "y z"` into commands and their words. Null for anything whose meaning takes a shell to work out:
 * pipes, redirections, variables, substitutions, comments, and other ways of joining commands.
 */
export function parseLine(line: string): Word[][] | null {
  if (line.length > MAX_LINE_CHARS) return null;
  const source = line.replace(/^\s+/, '');
  let words: Word[] = [];
  const commands = [words];
  let inWord = false;
  let end = 0;
  for (const [raw, blank, and, single, double, escaped, bare] of source.matchAll(TOKEN)) {
    end += raw.length;
    const piece = single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? escaped ?? bare;
    if (and) {
      words = [];
      commands.push(words);
    } else if (!blank) {
      const start = inWord ? words.pop() : undefined;
      words.push({ text: (start?.text ?? '') + piece, raw: (start?.raw ?? '') + raw });
    }
    inWord = piece !== undefined;
  }
  const isPlain = (command: Word[]): boolean => command.length > 0 && !command.some(({ raw }) => raw.startsWith('#'));
  return source.slice(end).trim() === '' && commands.every(isPlain) ? commands : null;
}

export function quote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A relative path in a form that no program takes for an option, or for a file of further arguments. */
export function asOperand(path: string): string {
  return /^[-@]/.test(path) ? `./${path}` : path;
}

export function literal(text: string): Word {
  return { text, raw: quote(text) };
}

export function lineOf(words: readonly Word[]): string {
  return words.map((word) => word.raw).join(' ');
}
