import { linesWithoutComments } from '../../codemap/syntax.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import type { Evidence, FrozenTests } from '../../core/task/evidence.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import type { Project } from '../../languages/project.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { type Hunk, linesOf, type TreeEntry } from '../../workspace/trees.ts';
import { runnable } from '../shared/base-run.ts';
import { splitTests } from '../shared/test-hunks.ts';

/** No further hunk is tried once this much time has gone, and no run may take longer. */
const BUDGET_SECONDS = 60;
const SYMLINK_MODE = '120000';

interface HunkRevert {
  readonly path: string;
  readonly hunk: Hunk;
  /** Stores the file without the hunk. */
  store(): Promise<TreeEntry>;
}

/** Reverts each source hunk alone, and lists those without which the frozen tests still pass. It modifies the checkout. */
export async function findUnguarded(
  context: StageContext,
  project: Project,
  checkout: Checkout,
  frozen: FrozenTests,
): Promise<Evidence['unguarded']> {
  const { tree } = changeOf(context.state);
  const reverts = await hunkReverts(context, project);
  // Skip a change with one hunk: reverting it gives the base commit, where the tests already failed.
  if (reverts.length < 2) return [];

  const files = frozen.level === 'test' ? runnable(project, frozen.files) : [];
  const deadline = Date.now() + BUDGET_SECONDS * 1000;
  // A partly reverted change may loop forever, so these runs get a short time limit.
  const timeLimited = await context.checkouts.project(tree, BUDGET_SECONDS);
  const unguarded: Evidence['unguarded'] = [];
  for (const { path, hunk, store } of reverts) {
    if (Date.now() > deadline) break;
    await checkout.switchTo(await context.mirror.trees.graft(tree, [{ path, after: await store() }]));
    const run = await timeLimited.runTests(checkout.sandbox, files.length > 0 ? files : undefined);
    const passing = new Set(run.tests.filter(({ status }) => status === 'passed').map(({ id }) => id));
    const isGreen = frozen.level === 'suite' ? run.exitCode === 0 : frozen.tests.every(({ id }) => passing.has(id));
    if (isGreen) unguarded.push({ path, line: hunk.after.start + 1, lines: hunk.after.count });
  }
  return unguarded;
}

async function hunkReverts({ mirror: { trees }, state }: StageContext, project: Project): Promise<HunkRevert[]> {
  const [{ base }, { tree }] = [pinsOf(state), changeOf(state)];
  const reverts: HunkRevert[] = [];
  const { tree: withTests, rest } = await splitTests(trees, project, base, tree);
  for (const { path, before, after } of rest) {
    // A link has no lines to revert, and an empty one cannot be checked out.
    if (!after || after.mode === SYMLINK_MODE || !project.isSource(path)) continue;
    const [oldBytes, newBytes] = [await trees.content(before), await trees.content(after)];
    const [old, now] = [linesOf(oldBytes), linesOf(newBytes)];
    const [oldCode, newCode] = [await linesWithoutComments(path, oldBytes), await linesWithoutComments(path, newBytes)];
    for (const hunk of await trees.hunks(withTests, tree, path)) {
      const removed = old.slice(hunk.before.start, hunk.before.start + hunk.before.count);
      if (codeIn(oldCode, hunk.before) === codeIn(newCode, hunk.after)) continue;
      const store = async (): Promise<TreeEntry> => {
        const lines = [now.slice(0, hunk.after.start), removed, now.slice(hunk.after.start + hunk.after.count)];
        return { mode: after.mode, blob: await trees.store(Buffer.concat(lines.flat())) };
      };
      reverts.push({ path, hunk, store });
    }
  }
  return reverts;
}

function codeIn(lines: readonly string[], { start, count }: Hunk['after']): string {
  return lines
    .slice(start, start + count)
    .filter(Boolean)
    .join('\n');
}
