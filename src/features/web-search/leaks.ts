import { posix } from 'node:path';
import type { TreeFile, TreeFiles } from '../../lib/files.ts';
import { redact } from '../../lib/redact.ts';
import { findSecrets } from '../../lib/secrets.ts';

/** A run of text counts as copied from the repository at this many words, tokens (words and punctuation) or letters. */
const MIN_COPIED = { words: 5, tokens: 7, letters: 32 };
/** Larger files count as data, and are not searched. */
const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MIN_SECRET_CHARS = 8;
/** Names that say nothing about a repository, and that many errors are about. */
const COMMON_FILE = /^(?:package(?:-lock)?\.json|[jt]sconfig\.json|(?:index|node)\.[jt]s|[a-z]+\.config\.[cm]?[jt]s)$/;

const WORD = /[\p{L}\p{N}_]+/gu;
const TOKEN = /[\p{L}\p{N}_]+|\S/gu;
const BETWEEN_WORDS = String.raw`[^\p{L}\p{N}_]{1,200}`;

export interface PrivateData {
  readonly secrets: readonly string[];
  readonly trees: readonly TreeFiles[];
}

/** Returns why a query must not be sent and how to rephrase it, or null if it is safe. */
export async function findLeak(rawQuery: string, { secrets, trees }: PrivateData): Promise<string | null> {
  const query = rawQuery.normalize('NFKC').replace(/\p{Cf}/gu, '');
  if (await containsSecret(query, secrets)) return 'It contains a secret. Leave out every key, token and password.';
  const path = pathIn(
    query,
    trees.flatMap(({ entries }) => entries),
  );
  if (path) return `It names ${path}, a path of this repository. Name the library or the error instead.`;
  const run = await copiedTextIn(query, trees);
  return (
    run &&
    `"${run}" is text from this repository. Use a few keywords of your own: the library, the call, the kind of error.`
  );
}

async function containsSecret(query: string, secrets: readonly string[]): Promise<boolean> {
  const wordsOnly = (text: string): string => text.toLowerCase().match(WORD)?.join('') ?? '';
  const isKnown = secrets.map(wordsOnly).some((it) => it.length >= MIN_SECRET_CHARS && wordsOnly(query).includes(it));
  return isKnown || redact(query, secrets) !== query || (await findSecrets('query.txt', query)).length > 0;
}

/** Finds a file's name, or two neighbouring parts of a path. One folder's name alone is just a word. */
function pathIn(query: string, files: readonly TreeFile[]): string | null {
  const terms =
    query
      .toLowerCase()
      .replaceAll('\\', '/')
      .match(/[\p{L}\p{N}_@./-]+/gu) ?? [];
  const named = new Set(terms.flatMap((term) => identifyingParts(term.replace(/\.$/, ''))));
  for (const { path } of files) {
    const part = identifyingParts(path.toLowerCase()).find((it) => named.has(it));
    if (part) return part;
  }
  return null;
}

function identifyingParts(path: string): string[] {
  const { dir, name, base, ext } = posix.parse(path);
  const pairs = [...dir.split('/'), name].flatMap((part, i, all) => (all[i - 1] ? [`${all[i - 1]}/${part}`] : []));
  return [...(ext && !COMMON_FILE.test(base) ? [base] : []), ...pairs];
}

async function copiedTextIn(query: string, trees: readonly TreeFiles[]): Promise<string | null> {
  const runs = [
    ...runsOf(query.match(WORD) ?? [], MIN_COPIED.words).map((words) => words.join(BETWEEN_WORDS)),
    ...runsOf(query.match(TOKEN) ?? [], MIN_COPIED.tokens).map((tokens) =>
      tokens.map(escaped).join(String.raw`\s{0,200}`),
    ),
  ];
  if (runs.length === 0) return null;
  const pattern = new RegExp(runs.join('|'), 'iu');
  const seen = new Set<string>();
  for (const tree of trees) {
    const unseen = tree.entries.filter(({ blob, size }) => size <= MAX_FILE_BYTES && !seen.has(blob));
    for await (const { file, bytes } of tree.readMany(unseen)) {
      seen.add(file.blob);
      const [found] = pattern.exec(bytes.toString().normalize('NFKC')) ?? [];
      if (found) return found.replace(/\s+/g, ' ');
    }
  }
  return null;
}

/** Returns, for each starting piece, the shortest run that is long enough to count as copied. */
function runsOf(pieces: readonly string[], length: number): string[][] {
  return pieces.flatMap((_, start) => {
    const run: string[] = [];
    for (const piece of pieces.slice(start)) {
      run.push(piece);
      if (run.length >= length || run.join('').length >= MIN_COPIED.letters) return [run];
    }
    return [];
  });
}

function escaped(token: string): string {
  return token.replace(/[$()*+./?[\\\]^{|}]/g, String.raw`\$&`);
}
