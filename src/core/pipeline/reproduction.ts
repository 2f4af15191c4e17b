// What follows from the `reproduce` stage.
import type { Reproduction } from '../task/outcome.ts';
import { otherKinds, type State } from '../task/state.ts';
import { markDone, propose, undo, wait } from './transitions.ts';

export function afterReproduce(state: State, reproduction: Reproduction): State {
  switch (reproduction.status) {
    case 'red':
      return freeze({ ...state, frozen: reproduction.frozen }, reproduction);
    case 'measured': {
      const { tree, measurement, change } = reproduction;
      const measured = freeze({ ...state, measurement }, reproduction);
      // What the measurement printed may name the files better than the issue does.
      if (!change) return undo(measured, 'locate');
      const proposed = propose(measured, { ...change, tree, declaredTests: [], replies: [] });
      return markDone(proposed, 'code', 'No code had to change.');
    }
    case 'other-kind': {
      const { kind, reason } = reproduction;
      if (state.kind === null || !otherKinds(state).includes(kind)) return withoutRed(state, reason);
      return { ...state, kind, corrections: [...state.corrections, { from: state.kind, reason }] };
    }
    case 'question': {
      const { question } = reproduction;
      const notes = { ...state.notes, reproduce: { question, summary: null } };
      return wait({ ...state, notes }, { cause: 'question', question });
    }
    case 'untestable':
      return withoutRed(state, reproduction.reason);
  }
}

/** Every attempt now starts from the tree that holds what is frozen. */
function freeze(state: State, { tree, summary }: { readonly tree: string; readonly summary?: string }): State {
  const reproduce = { question: state.notes.reproduce?.question ?? null, summary: summary ?? null };
  const notes = { ...state.notes, reproduce };
  return markDone({ ...state, notes, unproven: null, resetTree: tree, attemptBaseTree: tree }, 'reproduce');
}

function withoutRed(state: State, reason: string): State {
  return state.policy.proofRequired
    ? wait(state, { cause: 'untestable', reason })
    : markDone({ ...state, unproven: reason }, 'reproduce', reason);
}
