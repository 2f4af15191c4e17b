import type { Mirror } from '../../workspace/mirror.ts';
import type { State } from '../task/state.ts';

/** Returns the patch that adds the failing test which the task wrote, or an empty text if it wrote none. */
export async function failingTestPatch(state: State, { history, trees }: Mirror): Promise<string> {
  const { frozen, done, pins, resetTree } = state;
  // After a merge with a moved branch, `resetTree` holds the change too.
  if (!frozen || !done.reproduce || !pins || !resetTree || state.rebases > 0) return '';
  return (await history.has(resetTree)) ? String(await trees.patch(pins.startTree, resetTree)) : '';
}
