import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Invocation } from './invocation.ts';

/** The folders or files that an invocation's paths start from: `test` for `test/unit-*.js`. */
export function basesOf({ paths }: Invocation): string[] {
  return paths.map(({ text }) => posix.join(picomatch.scan(text).base, '.').replace(/\/$/, ''));
}

/** An invocation's share of some chosen files. */
export interface Share {
  /** It is given these by name. */
  readonly named: readonly string[];
  /** Only its configuration tells whether it runs these, and it would run any file that it is given by name. */
  readonly unsure: readonly string[];
}

/**
 * Gives each file to the invocations that run it in a whole run, so that its tests run as often and get the same ids.
 * A file that none is known to run goes to the likely ones whose paths lie closest above it.
 */
export function shareFiles(invocations: readonly Invocation[], files: readonly string[]): Map<Invocation, Share> {
  const choices = files.map((file) => {
    const answers = Map.groupBy(invocations, (it) => it.runner.selects(it, file));
    const owners = answers.get(true) ?? closest(answers.get(null) ?? invocations, file);
    const likely = (answers.get(null) ?? []).filter((it) => !owners.includes(it));
    // A runner that skips what its configuration leaves out can safely be given the file.
    const named = [...owners, ...likely.filter(({ runner }) => runner.allowNoTests)];
    return { file, named, unsure: likely.filter((it) => !named.includes(it)) };
  });
  const filesOf = (invocation: Invocation, kind: keyof Share): string[] =>
    choices.filter((choice) => choice[kind].includes(invocation)).map(({ file }) => file);
  return new Map(invocations.map((it) => [it, { named: filesOf(it, 'named'), unsure: filesOf(it, 'unsure') }]));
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

function closest(invocations: readonly Invocation[], file: string): Invocation[] {
  const best = Math.max(...invocations.map((it) => closeness(it, file)));
  return invocations.filter((it) => closeness(it, file) === best);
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
