import { kindOf } from '../../../codemap/file-kinds.ts';
import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Execution } from '../../../languages/project.ts';

interface CheckRun extends Execution {
  /** The code that the command itself corrected, as `eslint --fix` does. */
  readonly corrected: readonly string[];
}

/** Runs the command on a fresh checkout, so that no cache of an earlier run answers for it. */
export async function runCheck({ checkouts, mirror }: ProofContext, tree: string, command: string): Promise<CheckRun> {
  const project = await checkouts.project(tree);
  await using checkout = await checkouts.installed(tree);
  const before = await checkout.capture();
  const execution = await project.run(checkout.sandbox, command);
  const rewritten = (await mirror.trees.changes(before, await checkout.capture())).map(({ path }) => path);
  const isCode = (path: string): boolean => project.isSource(path) || project.isRunnableTest(path);
  return { ...execution, corrected: rewritten.filter((path) => isCode(path) && kindOf(path) !== 'built') };
}
