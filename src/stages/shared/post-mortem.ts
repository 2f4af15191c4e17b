import type { Section } from '../../agent/sections.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { lastAttempt, pinsOf } from '../../core/task/selectors.ts';
import { describeAttemptFailure, request } from './sections.ts';

/** The last attempt's tree, and what a stage is told to look into its failure. */
export async function postMortem({
  task,
  state,
  mirror,
}: StageContext): Promise<{ tree: string; sections: Section[] }> {
  const attempt = lastAttempt(state);
  if (!attempt) throw new Error('A failure was looked into before any attempt had ended.');
  const { startTree } = pinsOf(state);
  const tree = attempt.candidate?.change.tree ?? startTree;
  return {
    tree,
    sections: [
      ...request(task),
      { tag: 'failed_change', text: await mirror.trees.diff(startTree, tree), share: 0.2 },
      { tag: 'failure', text: describeAttemptFailure(attempt.cause) },
      { tag: 'values_at_failure', text: state.notes.debug },
    ],
  };
}
