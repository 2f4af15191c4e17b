// File access for the tools. It runs as commands in the sandbox, so that the host never follows a link of the checkout.
import { posix } from 'node:path';
import { z } from 'zod';
import { firstSyntaxError } from '../../codemap/syntax.ts';
import { findGrammar } from '../../languages/index.ts';
import type { CommandResult, Shell } from '../../sandbox/types.ts';
import { decode, encode, type TextFile } from '../text/encoding.ts';
import { numbered, splitLines } from '../text/lines.ts';

export const FILE_TIMEOUT_MS = 30_000;
const MAX_PATH_LENGTH = 1_024;
const MAX_FILE_MIB = 4;
const MAX_FILE_BYTES = MAX_FILE_MIB * 1024 * 1024;
const SYNTAX_CONTEXT_LINES = 2;

const NOT_A_FILE = { missing: 'does not exist', folder: 'is a folder', other: 'is not a regular file' };

/** Text that can be a program's argument. Its limit stays out of the JSON Schema, where it would only cost tokens. */
export function argumentText(maxLength: number): z.ZodString {
  return z
    .string()
    .refine((text) => !text.includes('\0'), 'must not contain a NUL character')
    .refine((text) => text.length <= maxLength, `must be at most ${maxLength} characters`);
}

export const pathSchema = argumentText(MAX_PATH_LENGTH);

/** Returns the reason that a normalised relative path may not be written, or null if it may. */
export type WritePolicy = (path: string) => string | null;

export interface Refusal {
  readonly ok: false;
  /** For the model. */
  readonly reason: string;
}

export interface ResolvedPath {
  readonly ok: true;
  /** Relative to the checkout, with every link resolved. */
  readonly path: string;
  readonly kind: 'file' | 'folder' | 'missing' | 'other';
}

const refuse = (reason: string): Refusal => ({ ok: false, reason });

// Resolves the part of the path that exists, since only GNU's realpath takes one that does not.
const RESOLVE_SCRIPT = `
path=./$1 rest=
if [ -f "$path" ]; then kind=file; elif [ -d "$path" ]; then kind=folder
elif [ -e "$path" ]; then kind=other; else kind=missing; fi
while [ ! -e "$path" ] && [ ! -L "$path" ] && [ "$path" != . ]; do rest=/\${path##*/}$rest; path=\${path%/*}; done
printf '%s\\0%s\\0' "$kind" "$rest" && pwd -P && printf '\\0' && realpath "$path"`;

const resolvedSchema = z.tuple([z.enum(['file', 'folder', 'missing', 'other']), z.string(), z.string(), z.string()]);

/** Resolves a path from the model. Both the path as given and the target of its links must pass every rule. */
export async function resolvePath(
  shell: Shell,
  rawPath: string,
  policy: WritePolicy = () => null,
): Promise<ResolvedPath | Refusal> {
  const requestedPath = posix.relative(shell.root, posix.resolve(shell.root, rawPath.trim())) || '.';
  const objection = whyForbidden(requestedPath, policy);
  if (objection !== null) return refuse(`Refused: ${objection}`);

  const { exitCode, stdout } = await shell.run({
    argv: ['sh', '-c', RESOLVE_SCRIPT, 'sh', requestedPath],
    timeoutMs: FILE_TIMEOUT_MS,
  });
  const resolved = resolvedSchema.safeParse(stdout.toString().split('\0'));
  if (exitCode !== 0 || !resolved.success) return refuse(`Refused: ${requestedPath} goes through a broken link.`);

  const [kind, rest, root, existing] = resolved.data;
  const path = posix.relative(root.slice(0, -1), existing.slice(0, -1) + rest) || '.';
  const targetObjection = path === requestedPath ? null : whyForbidden(path, policy);
  return targetObjection === null
    ? { ok: true, path, kind }
    : refuse(`Refused: ${requestedPath} goes through a link, and ${targetObjection}`);
}

function whyForbidden(path: string, policy: WritePolicy): string | null {
  const segments = path.toLowerCase().split('/');
  if (segments[0] === '..') return 'the path is outside the checkout.';
  if (segments.includes('.git')) return 'the path is inside .git.';
  return policy(path);
}

export async function loadText(
  shell: Shell,
  { path, kind }: ResolvedPath,
): Promise<(TextFile & { ok: true }) | Refusal> {
  if (kind !== 'file') return refuse(`${path} ${NOT_A_FILE[kind]}.`);
  const result = await shell.run({
    argv: ['head', '-c', String(MAX_FILE_BYTES + 1), `./${path}`],
    timeoutMs: FILE_TIMEOUT_MS,
    maxOutputBytes: MAX_FILE_BYTES,
  });
  if (result.exitCode !== 0) return refuse(`Could not read ${path}: ${failureReason(result)}`);
  if (result.truncated) return refuse(`${path} is over ${MAX_FILE_MIB} MiB, too large to open. Search it instead.`);
  const file = decode(result.stdout);
  return file ? { ok: true, ...file } : refuse(`${path} is a binary file.`);
}

export interface SaveRequest {
  readonly path: string;
  readonly file: TextFile;
  /** The text that it replaces. */
  readonly previous: string;
  /** What the model is told if all goes well. */
  readonly success: string;
}

/** Writes in place, so that the file keeps its mode. Returns the tool's result. */
export async function saveText(shell: Shell, { path, file, previous, success }: SaveRequest): Promise<string> {
  const bytes = encode(file);
  if (bytes === null) return `Not written: ${path} is not UTF-8. Use only ASCII, with escapes for other characters.`;
  if (bytes.length > MAX_FILE_BYTES) return `Not written: ${path} would be over ${MAX_FILE_MIB} MiB.`;
  const result = await shell.run({
    argv: ['sh', '-c', 'mkdir -p "./$1" && cat > "./$2"', 'sh', posix.dirname(path), path],
    stdin: bytes,
    timeoutMs: FILE_TIMEOUT_MS,
  });
  if (result.exitCode !== 0) return `Could not write ${path}: ${failureReason(result)}`;
  return success + (await syntaxWarning(path, previous, file.text));
}

/** Tells the model when `restoreInvisible` changed what it wrote. */
export function restoredNote(written: string, saved: string): string {
  return written === saved
    ? ''
    : ' Each <U+…> was written as the character that it names. For that very text, use bash.';
}

export function failureReason({ exitCode, stderr }: CommandResult): string {
  return exitCode === null ? 'it timed out.' : stderr.toString().trim() || `exit code ${exitCode}.`;
}

/** Says nothing about a file that did not parse before, which may use syntax that the grammar does not know. */
async function syntaxWarning(path: string, previous: string, text: string): Promise<string> {
  if (findGrammar(path)?.hasPreprocessor) return '';
  const error = await firstSyntaxError(path, Buffer.from(text));
  if (!error || (await firstSyntaxError(path, Buffer.from(previous)))) return '';
  const first = Math.max(1, error.line - SYNTAX_CONTEXT_LINES);
  const lines = numbered(splitLines(text).slice(first - 1, error.line + SYNTAX_CONTEXT_LINES), first);
  return `\nIt now has a syntax error near line ${error.line}:\n${lines.join('\n')}`;
}
