import { posix } from 'node:path';
import { firstSyntaxError } from '../../codemap/syntax.ts';
import type { CommandResult, Shell } from '../../sandbox/types.ts';
import { decode, encode, type TextFile } from '../text/encoding.ts';
import { numbered, splitLines } from '../text/lines.ts';
import { FILE_TIMEOUT_MS, type Place, type Refusal, refuse } from './paths.ts';

const MAX_FILE_MIB = 4;
const MAX_FILE_BYTES = MAX_FILE_MIB * 1024 * 1024;
const SYNTAX_CONTEXT_LINES = 2;

const NOT_A_FILE = { missing: 'does not exist', folder: 'is a folder', other: 'is not a regular file' };

export async function loadText(shell: Shell, { path, kind }: Place): Promise<(TextFile & { ok: true }) | Refusal> {
  if (kind !== 'file') return refuse(`${path} ${NOT_A_FILE[kind]}.`);
  const result = await shell.run({
    argv: ['head', '-c', String(MAX_FILE_BYTES + 1), `./${path}`],
    timeoutMs: FILE_TIMEOUT_MS,
    maxOutputBytes: MAX_FILE_BYTES,
  });
  if (result.exitCode !== 0) return refuse(`Could not read ${path}: ${causeOf(result)}`);
  if (result.truncated) return refuse(`${path} is over ${MAX_FILE_MIB} MiB, too large to open. Search it instead.`);
  const file = decode(result.stdout);
  return file ? { ok: true, ...file } : refuse(`${path} is a binary file.`);
}

export interface Save {
  readonly path: string;
  readonly file: TextFile;
  /** The text that it replaces. */
  readonly previous: string;
  /** What the model is told if all goes well. */
  readonly success: string;
}

/** Writes in place, so that the file keeps its mode. Returns the tool's result. */
export async function saveText(shell: Shell, { path, file, previous, success }: Save): Promise<string> {
  const bytes = encode(file);
  if (bytes === null) return `Not written: ${path} is not UTF-8. Use only ASCII, with escapes for other characters.`;
  if (bytes.length > MAX_FILE_BYTES) return `Not written: ${path} would be over ${MAX_FILE_MIB} MiB.`;
  const result = await shell.run({
    argv: ['sh', '-c', 'mkdir -p "./$1" && cat > "./$2"', 'sh', posix.dirname(path), path],
    stdin: bytes,
    timeoutMs: FILE_TIMEOUT_MS,
  });
  if (result.exitCode !== 0) return `Could not write ${path}: ${causeOf(result)}`;
  return success + (await syntaxWarning(path, previous, file.text));
}

/** Tells the model when `unspell` changed what it wrote. */
export function unspelledNote(written: string, saved: string): string {
  return written === saved
    ? ''
    : ' Each <U+…> was written as the character that it names. For that very text, use bash.';
}

export function causeOf({ exitCode, stderr }: CommandResult): string {
  return exitCode === null ? 'it timed out.' : stderr.toString().trim() || `exit code ${exitCode}.`;
}

/** Silent about a file that did not parse before, which may use syntax that the grammar does not know. */
async function syntaxWarning(path: string, previous: string, text: string): Promise<string> {
  const error = await firstSyntaxError(path, Buffer.from(text));
  if (!error || (await firstSyntaxError(path, Buffer.from(previous)))) return '';
  const first = Math.max(1, error.line - SYNTAX_CONTEXT_LINES);
  const lines = numbered(splitLines(text).slice(first - 1, error.line + SYNTAX_CONTEXT_LINES), first);
  return `\nIt now has a syntax error near line ${error.line}:\n${lines.join('\n')}`;
}
