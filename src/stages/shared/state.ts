import { lastAttempt } from '../../core/pipeline/attempts.ts';
import type { Change, Pins } from '../../core/task/change.ts';
import type { State } from '../../core/task/state.ts';

export function pinsOf({ pins }: Pick<State, 'pins'>): Pins {
  if (!pins) throw new Error('A stage ran before the commits were pinned.');
  return pins;
}

export function changeOf({ candidate }: State): Change {
  if (!candidate) throw new Error('A stage ran before there was a change.');
  return candidate.change;
}

/** The tree that the present attempt starts from. */
export function startingTree(state: State): string {
  return state.attemptBaseTree ?? pinsOf(state).startTree;
}

/** The last attempt's change, if the present attempt builds on it. */
export function keptChange(state: State): Change | null {
  const change = lastAttempt(state)?.candidate?.change;
  return change?.tree === state.attemptBaseTree ? change : null;
}
