import { posix } from 'node:path';
import { z } from 'zod';
import type { Shell } from '../../sandbox/types.ts';

export const FILE_TIMEOUT_MS = 30_000;
const MAX_PATH_LENGTH = 1_024;

/** Text that can be a program's argument. Its limit stays out of the JSON Schema, where it would only cost tokens. */
export function argumentText(maxLength: number): z.ZodString {
  return z
    .string()
    .refine((text) => !text.includes('\0'), 'must not hold a NUL character')
    .refine((text) => text.length <= maxLength, `must be at most ${maxLength} characters`);
}

export const pathSchema = argumentText(MAX_PATH_LENGTH);

/** Gives the reason that a normalised relative path may not be written, or null if it may. */
export type WritePolicy = (path: string) => string | null;

export interface Refusal {
  readonly ok: false;
  /** For the model. */
  readonly reason: string;
}

export interface Place {
  readonly ok: true;
  /** Relative to the checkout, and through no link. */
  readonly path: string;
  readonly kind: 'file' | 'folder' | 'missing' | 'other';
}

export const refuse = (reason: string): Refusal => ({ ok: false, reason });

// Resolves the part of the path that exists, since only GNU's realpath takes one that does not.
const RESOLVE = `
path=./$1 rest=
if [ -f "$path" ]; then kind=file; elif [ -d "$path" ]; then kind=folder
elif [ -e "$path" ]; then kind=other; else kind=missing; fi
while [ ! -e "$path" ] && [ ! -L "$path" ] && [ "$path" != . ]; do rest=/\${path##*/}$rest; path=\${path%/*}; done
printf '%s\\0%s\\0' "$kind" "$rest" && pwd -P && printf '\\0' && realpath "$path"`;

const resolvedSchema = z.tuple([z.enum(['file', 'folder', 'missing', 'other']), z.string(), z.string(), z.string()]);

/** Finds what a model's path names. Both the path as given and where its links lead must pass every rule. */
export async function locate(shell: Shell, given: string, policy: WritePolicy = () => null): Promise<Place | Refusal> {
  const named = posix.relative(shell.root, posix.resolve(shell.root, given.trim())) || '.';
  const objection = objectionTo(named, policy);
  if (objection !== null) return refuse(`Refused: ${objection}`);

  const { exitCode, stdout } = await shell.run({
    argv: ['sh', '-c', RESOLVE, 'sh', named],
    timeoutMs: FILE_TIMEOUT_MS,
  });
  const resolved = resolvedSchema.safeParse(stdout.toString().split('\0'));
  if (exitCode !== 0 || !resolved.success) return refuse(`Refused: ${named} goes through a broken link.`);

  const [kind, rest, root, existing] = resolved.data;
  const path = posix.relative(root.slice(0, -1), existing.slice(0, -1) + rest) || '.';
  const linked = path === named ? null : objectionTo(path, policy);
  return linked === null ? { ok: true, path, kind } : refuse(`Refused: ${named} goes through a link, and ${linked}`);
}

function objectionTo(path: string, policy: WritePolicy): string | null {
  const segments = path.toLowerCase().split('/');
  if (segments[0] === '..') return 'the path is outside the checkout.';
  if (segments.includes('.git')) return 'the path is inside .git.';
  return policy(path);
}
