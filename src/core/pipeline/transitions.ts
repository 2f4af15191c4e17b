import type { Change } from '../task/change.ts';
import type { Stage } from '../task/routes.ts';
import { isFollowUp } from '../task/routes.ts';
import { authorOf } from '../task/selectors.ts';
import type { State } from '../task/state.ts';
import type { Cancellation, FailureReason, Wait } from '../task/stop.ts';

export function wait(state: State, stop: Wait): State {
  return { ...state, status: 'waiting', stop, stops: state.stops + 1 };
}

export function fail(state: State, stop: FailureReason): State {
  return { ...state, status: 'failed', stop, stops: state.stops + 1 };
}

export function cancel(state: State, stop: Cancellation): State {
  return { ...state, status: 'cancelled', stop, stops: state.stops + 1 };
}

export function resume(state: State): State {
  return { ...state, status: 'queued', stop: null, errors: {}, lostRaces: 0 };
}

/** Resumes with fresh attempts, rulings and budget. */
export function newRound(state: State): State {
  return { ...resume(state), round: state.round + 1, rulings: 0, rebases: 0 };
}

export function markDone(state: State, stage: Stage, skipped: string | null = null): State {
  return { ...state, done: { ...state.done, [stage]: { skipped } } };
}

/** Makes stages due again. */
export function undo(state: State, ...stages: Stage[]): State {
  const kept = Object.entries(state.done).filter(([stage]) => !stages.some((undone) => undone === stage));
  return { ...state, done: Object.fromEntries(kept) };
}

/** Puts a change up for judgement. Nothing that was known about another tree carries over. */
export function propose(state: State, change: Change): State {
  const candidate = { change, verdicts: {}, evidence: null };
  return markDone(undo({ ...state, candidate, commit: null }, 'commit'), authorOf(state));
}

/** Drops the candidate, so that the coder works again from the given tree. */
export function codeFrom(state: State, attemptBaseTree: string | null): State {
  const cleared = {
    ...state,
    attemptBaseTree,
    candidate: null,
    preRefactorCandidate: null,
    deadlock: null,
    commit: null,
    publishing: false,
  };
  return undo(cleared, 'code', 'document', 'commit');
}

/** Drops all that rests on the pinned commits, so that the task starts again on the present head. */
export function repin(state: State): State {
  const followsUp = isFollowUp(state.kind);
  const cleared = { ...codeFrom(state, null), frozen: followsUp ? state.frozen : null, unproven: null, conflicts: [] };
  return undo(cleared, 'fetch', 'merge', 'recall', 'locate', 'prepare', 'reproduce');
}
