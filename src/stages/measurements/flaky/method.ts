import type { Method } from '../method.ts';
import { confirm } from './confirm.ts';
import { reproduce } from './reproduce.ts';
import { reviewTestEdits } from './test-edits.ts';

export const flaky: Method<'flaky'> = {
  reproduce,
  async violations({ state, trees, project, startTree, tree }): Promise<string[]> {
    // What a merge or a person did is not the coder's to undo. `confirm` judges the whole change.
    const { refusals } = await reviewTestEdits(trees, project, state.resetTree ?? startTree, tree, state.conflicts);
    return refusals.map((refusal) => `${refusal} Undo that, and remove the cause of the failures.`);
  },
  confirm,
};
