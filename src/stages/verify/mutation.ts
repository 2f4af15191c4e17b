import { kindOf, readableText, saysItIsGenerated } from '../../codemap/file-kinds.ts';
import type { ProofContext } from '../../core/runner/stage.ts';
import type { Evidence } from '../../core/task/evidence.ts';
import { pinsOf } from '../../core/task/state.ts';
import type { TestRun } from '../../core/task/test-run.ts';
import { type Lines, mutantsOf } from '../../languages/probes.ts';
import { shorten } from '../../lib/text.ts';
import { type Hunk, linesOf, type Trees } from '../../workspace/trees.ts';
import { compare } from '../shared/test-results.ts';
import { affectedTests } from './affected.ts';
import type { AlteredCheckout } from './altered-checkout.ts';
import { type ChangeParts, type CodeFile, withoutHunks } from './code-changes.ts';
import { type FrozenRuns, timeLimitFor } from './frozen-runs.ts';
import type { Suite } from './suite.ts';

/** A suite that takes more of the budget than this is left out, and the tests near the change stand for it. */
const MAX_SUITE_SHARE = 0.25;
const MAX_QUOTED_CHARS = 100;

/** The change without one hunk, or without one statement or condition of a hunk. */
interface Variant extends Lines {
  readonly path: string;
  readonly hunk: Hunk;
  /** Absent when the whole hunk is reverted. */
  readonly removed?: string;
  content(): Buffer;
}

/** Leaves out each part of the change in turn, and lists those without which every test still passes. */
export async function findUnguarded(
  context: ProofContext,
  runs: FrozenRuns,
  parts: ChangeParts,
  checkout: AlteredCheckout,
  suite: Suite,
): Promise<Pick<Evidence, 'unguarded' | 'mutation'>> {
  const { mirror, checkouts, task } = context;
  const budget = task.settings.limits.mutation_seconds;
  const deadline = performance.now() + budget * 1000;
  const maxSeconds = timeLimitFor(suite.seconds);
  const isQuick =
    suite.run.level === 'suite' || (suite.extent !== 'provisional' && suite.seconds <= budget * MAX_SUITE_SHARE);
  const otherFiles = isQuick ? suite.files : await affectedTests(context, await checkouts.project(parts.tree));
  // A first run may have left out a test that fails on the base commit too.
  const known = isQuick ? suite.run : await withBaseline(context, suite.run);
  const passes = (run: TestRun): boolean => {
    const { broken, unloaded } = compare(known, run);
    return run.exitCode !== null && !run.incomplete && broken.length + unloaded.length === 0;
  };
  const survives = async ({ path, content }: Variant): Promise<boolean> => {
    const first = await runs.on(checkout, [{ path, content: content() }], maxSeconds);
    if (!runs.isGreen(first)) return false;
    const hasRunAll = runs.files.length === 0 || otherFiles?.every((file) => runs.files.includes(file));
    return passes(hasRunAll ? first : await checkout.runTests(otherFiles, maxSeconds));
  };

  const variants = await variantsOf(mirror.trees, parts);
  const survivors: Variant[] = [];
  let tried = 0;
  for (const variant of variants) {
    const isKnown = survivors.some((other) => contains(other, variant));
    if (!isKnown && performance.now() >= deadline) continue;
    tried++;
    if (!isKnown && (await survives(variant))) survivors.push(variant);
  }
  const unguarded = survivors.map(({ path, start, end, removed }) => ({
    ...{ path, line: start + 1, lines: end - start },
    ...(removed && { removed: shorten(removed.replaceAll(/\s+/g, ' '), MAX_QUOTED_CHARS) }),
  }));
  return {
    unguarded: unguarded.sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line),
    mutation: { tried, of: variants.length, byWholeSuite: otherFiles === undefined },
  };
}

async function withBaseline({ checkouts, state }: ProofContext, run: TestRun): Promise<TestRun> {
  const { tests, loadFailures } = await checkouts.baseline(pinsOf(state).base);
  return { ...run, tests: [...tests, ...run.tests], loadFailures: [...loadFailures, ...run.loadFailures] };
}

function contains(outer: Variant, inner: Variant): boolean {
  const isWithin = outer.start <= inner.start && inner.end <= outer.end && outer.removed?.includes(inner.removed ?? '');
  return outer.hunk === inner.hunk && (outer.removed === undefined || isWithin === true);
}

/** Whole hunks come first, since the budget may not last for their parts. */
async function variantsOf(trees: Trees, { tree, code, other }: ChangeParts): Promise<Variant[]> {
  const marked = await trees.generatedPaths(
    tree,
    code.map(({ path }) => path),
  );
  const written = code.filter((file) => !marked.includes(file.path) && !looksGenerated(file));
  const hunks = written.flatMap((file) => file.hunks.map((hunk) => ({ file, hunk })));
  // Reverting the only hunk gives the base commit, where the tests have failed already.
  const isWholeChange = other.length === 0 && code.flatMap((file) => file.hunks).length === 1;
  const reverts = (isWholeChange ? [] : hunks).map(({ file, hunk }) => ({
    ...{ path: file.path, hunk, start: hunk.after.start, end: hunk.after.start + hunk.after.count },
    content: (): Buffer => withoutHunks(file, [hunk]),
  }));
  const mutants: Variant[] = [];
  for (const { file, hunk } of hunks) mutants.push(...(await mutantsIn(file, hunk)));
  return [...reverts, ...mutants];
}

function looksGenerated({ path, after }: CodeFile): boolean {
  const text = readableText(after);
  return text === null || kindOf(path) === 'built' || saysItIsGenerated(text);
}

/** Leaves alone what the hunk had before, and a statement that is all of it. */
async function mutantsIn({ path, before, after }: CodeFile, hunk: Hunk): Promise<Variant[]> {
  const bare = (text: string): string => text.replaceAll(/\s/g, '');
  const textOf = (content: Buffer, { start, count }: Hunk['after']): string =>
    bare(Buffer.concat(linesOf(content).slice(start, start + count)).toString());
  const [old, added] = [textOf(before, hunk.before), textOf(after, hunk.after)];
  const mutants = await mutantsOf(path, after, { start: hunk.after.start, end: hunk.after.start + hunk.after.count });
  return mutants
    .filter(({ removed }) => !old.includes(bare(removed)) && bare(removed) !== added)
    .map((mutant) => ({ ...mutant, path, hunk }));
}
