// What follows from the `reproduce` stage.
import { failureOf, type Reproduction } from '../task/outcome.ts';
import { otherKinds, repairsUpdate, type State } from '../task/state.ts';
import { fail, markDone, propose, undo, wait } from './transitions.ts';

const NOTHING_TO_REPAIR =
  "In Redgreen's sandbox, this update breaks nothing that passes without it. If CI is red, the cause is on the base branch too, or in a step that Redgreen does not run.";

export function afterReproduce(state: State, reproduction: Reproduction): State {
  const refusal = repairsUpdate(state) && whyNoRepair(reproduction);
  if (refusal) return fail(state, { cause: 'refused', failure: failureOf({ type: 'patch', summary: refusal }) });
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

/** A bot's pull request is replaced only for a failure that was seen here. */
function whyNoRepair(reproduction: Reproduction): string | null {
  if (reproduction.status === 'untestable' || reproduction.status === 'other-kind') return reproduction.reason;
  return reproduction.status === 'measured' && reproduction.change ? NOTHING_TO_REPAIR : null;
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
