import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Invocation } from './invocation.ts';

/** The folders or files that an invocation's paths start from: `test` for `test/unit-*.js`. */
export function basesOf({ paths }: Invocation): string[] {
  return paths.map(({ text }) => posix.join(picomatch.scan(text).base, '.').replace(/\/$/, ''));
}

/**
 * Shares files out among a script's invocations. Each goes to those whose paths lie closest above it, which is to all
 * of them when no path tells.
 */
export function filesFor(invocation: Invocation, all: readonly Invocation[], files: readonly string[]): string[] {
  return files.filter((file) => all.every((other) => closeness(other, file) <= closeness(invocation, file)));
}

/** The path that is the same test in another form: `dist/test/sum.test.js` for `test/sum.test.ts`, or the reverse. */
export function counterpart(path: string, candidates: readonly string[]): string | null {
  const own = segmentsFromEnd(path);
  let best = { path: null as string | null, shared: 0 };
  for (const candidate of candidates) {
    const other = segmentsFromEnd(candidate);
    const differing = own.findIndex((segment, index) => segment !== other[index]);
    const shared = differing === -1 ? own.length : differing;
    const isNearer = shared === best.shared && candidate.length < (best.path?.length ?? 0);
    if (shared > best.shared || isNearer) best = { path: candidate, shared };
  }
  return best.path;
}

function closeness(invocation: Invocation, file: string): number {
  if (invocation.paths.length === 0) return 0;
  const above = basesOf(invocation).filter((base) => base === '.' || `${file}/`.startsWith(`${base}/`));
  return Math.max(-1, ...above.map((base) => (base === '.' ? 0 : base.length)));
}

function segmentsFromEnd(path: string): string[] {
  return path
    .replace(/\.\w+$/, '')
    .split('/')
    .reverse();
}
