import type { Mirror } from '../../workspace/mirror.ts';
import type { State } from '../task/state.ts';

/** Returns the tree that has the failing test which the task wrote, and no change. Null if there is none. */
export function failingTestTree({ frozen, done, resetTree, rebases }: State): string | null {
  // After a merge with a moved branch, `resetTree` holds the change too.
  return frozen && done.reproduce && rebases === 0 ? resetTree : null;
}

/** Returns the patch that adds the failing test which the task wrote, or an empty text if it wrote none. */
export async function failingTestPatch(state: State, { history, trees }: Mirror): Promise<string> {
  const tree = failingTestTree(state);
  return state.pins && tree && (await history.has(tree)) ? String(await trees.patch(state.pins.startTree, tree)) : '';
}
