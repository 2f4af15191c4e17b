import type { ModelTier } from '../../agent/model/types.ts';
import type { Stage } from '../task/routes.ts';
import { authorOf } from '../task/selectors.ts';
import type { Attempt, AttemptFailure, State } from '../task/state.ts';
import type { FailureReason } from '../task/stop.ts';

const ATTEMPTS = { easy: 3, hard: 5, unsure: 2 };
const UNSURE_BELOW = 0.6;
/** From this attempt on, the edit is narrowed and the escalation model takes over. */
const LATE_ATTEMPT = 3;
/** The stage's own model gets this many tries before the fallback model gets one. */
export const PRIMARY_TRIES = 2;
const PAUSES_TO_FALLBACK = 3;

export function attemptsThisRound(state: State): Attempt[] {
  return state.attempts.filter(({ round }) => round === state.round);
}

/** The number of the present attempt, counted from the last time that a person resumed the task. */
export function attemptNumber(state: State): number {
  return attemptsThisRound(state).length + 1;
}

export function isLateAttempt(state: State): boolean {
  return attemptNumber(state) >= LATE_ATTEMPT;
}

export function attemptsAllowed({ triage, policy }: State): number {
  const grade = triage && triage.confidence < UNSURE_BELOW ? 'unsure' : (triage?.difficulty ?? 'easy');
  return Math.min(ATTEMPTS[grade], policy.attempts);
}

export function isEscalated(state: State): boolean {
  return state.policy.hasEscalation && isLateAttempt(state);
}

export function modelTier(state: State, stage: Stage): ModelTier {
  if ((state.errors[stage] ?? 0) >= PRIMARY_TRIES || state.pauses >= PAUSES_TO_FALLBACK) return 'fallback';
  return stage === authorOf(state) && isEscalated(state) ? 'escalation' : 'primary';
}

export function triesAllowed(state: State): number {
  return PRIMARY_TRIES + (state.policy.hasFallback ? 1 : 0);
}

/** Whether the attempts so far go round in circles, and how. */
export function circling(attempts: readonly Attempt[]): FailureReason | null {
  const tree = attempts.at(-1)?.candidate?.change.tree;
  if (tree && attempts.slice(0, -1).some(({ candidate }) => candidate?.change.tree === tree)) {
    return { cause: 'same-tree' };
  }
  const failures = attempts.map(({ cause }) => (cause.type === 'failure' ? cause.failure : null));
  const [last, second, third] = failures.toReversed();
  if (last?.type === 'syntax' && second?.type === 'syntax') return { cause: 'syntax' };
  if (last && last.fingerprint === second?.fingerprint && last.fingerprint === third?.fingerprint) {
    return { cause: 'same-failure' };
  }
  return null;
}

/** Whether the change that met this setback is worth building on. */
export function isWorthKeeping(cause: AttemptFailure): boolean {
  return cause.type === 'objections' || (cause.type === 'failure' && cause.failure.frozenPassed);
}
