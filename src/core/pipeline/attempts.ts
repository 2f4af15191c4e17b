import type { ModelTier } from '../../agent/model/types.ts';
import type { Ruling } from '../task/notes.ts';
import { routeOf, type Stage } from '../task/routes.ts';
import { type Attempt, type AttemptFailure, authorOf, hasFrozen, type Objection, type State } from '../task/state.ts';
import type { FailureReason } from '../task/stop.ts';
import { codeFrom, fail, undo, wait } from './transitions.ts';

const MAX_RULINGS = 2;
const REJECTIONS_TO_DEADLOCK = 3;
const ATTEMPTS_BY_DIFFICULTY = { easy: 3, hard: 5, unsure: 2 };
const MIN_CONFIDENCE = 0.6;
/** From this attempt on, the edit is narrowed and the escalation model takes over. */
const LATE_ATTEMPT = 3;
/** The stage's own model gets this many tries before the fallback model gets one. */
export const PRIMARY_TRIES = 2;
const PAUSES_TO_FALLBACK = 3;

/** Applies the stopping rules in order of precedence. A spent budget is a separate event, and outranks them all. */
export function afterFailedAttempt(state: State, cause: AttemptFailure): State {
  if (cause.type === 'failure' && cause.failure.type === 'environment') {
    return wait(state, { cause: 'environment', failure: cause.failure });
  }
  if (state.rulings < MAX_RULINGS && (isDeadlock(cause, attemptsThisRound(state)) || endsOnTestersTest(state, cause))) {
    return { ...state, deadlock: { cause, ruling: null } };
  }

  const ended = endAttempt(state, cause, null);
  const attempts = attemptsThisRound(ended);
  const loop = detectLoop(attempts);
  const continues = loop ? isEscalationDue(ended) : attempts.length < attemptsAllowed(state);
  // No attempt follows, so `done` is kept as it was and no stage becomes due again.
  return continues ? ended : fail({ ...ended, done: state.done }, loop ?? { cause: 'attempts' });
}

/** The tester's test may be wrong, so the arbiter sees it before it can end a task. */
function endsOnTestersTest(state: State, cause: AttemptFailure): boolean {
  const isTest = cause.type === 'objections' && cause.objections.some(({ finding }) => finding.basis === 'test');
  return isTest && (!hasAttemptsLeft(state) || detectLoop(attemptsThisRound(endAttempt(state, cause, null))) !== null);
}

function hasAttemptsLeft(state: State): boolean {
  return attemptNumber(state) < attemptsAllowed(state);
}

/** Frozen tests that prove nothing are written again once in a round, if an attempt is left to pass the new ones. */
export function mayRewriteWeakTests(state: State): boolean {
  const wereRewritten = attemptsThisRound(state).some(({ cause }) => cause.type === 'weak-test');
  return 'reproduce' in state.done && hasFrozen(state) && !wereRewritten && hasAttemptsLeft(state);
}

function isEscalationDue(state: State): boolean {
  const attempts = attemptsThisRound(state);
  return isEscalated(state) && !attempts.some(({ escalated }) => escalated) && attempts.length < state.policy.attempts;
}

function isDeadlock(cause: AttemptFailure, earlier: readonly Attempt[]): boolean {
  if (cause.type !== 'objections') return cause.type === 'dispute';
  const past = earlier.map((attempt) => (attempt.cause.type === 'objections' ? attempt.cause.objections : []));
  return cause.objections.some((objection) => {
    const rejections = past.filter((objections) => objections.some(({ check }) => check === objection.check));
    return rejections.length + 1 >= REJECTIONS_TO_DEADLOCK || past.flat().some((old) => repeats(objection, old));
  });
}

function repeats(a: Objection, b: Objection): boolean {
  const category = ({ finding }: Objection): string => finding.category.trim().toLowerCase();
  return a.check === b.check && a.finding.path === b.finding.path && category(a) === category(b);
}

/** Records the current attempt as ended, and makes the next one due. */
export function endAttempt(state: State, cause: AttemptFailure, ruling: Ruling | null): State {
  const { round, candidate } = state;
  const start = state.pins?.start ?? null;
  const escalated = isEscalated(state);
  const attempt: Attempt = { round, start, candidate, cause, escalated, reflection: null, ruling };
  const nextBaseTree = candidate && isWorthKeeping(state, cause) ? candidate.change.tree : state.resetTree;
  const ended = {
    ...codeFrom(state, nextBaseTree),
    attempts: [...state.attempts, attempt],
    notes: { ...state.notes, debug: null, search: null },
  };
  const hasTrace = cause.type === 'failure' && cause.failure.type !== 'patch';
  return undo(ended, 'debug', 'reflect', 'search', ...(hasTrace ? ['locate' as const] : []));
}

function attemptsThisRound(state: State): Attempt[] {
  return state.attempts.filter(({ round }) => round === state.round);
}

/** The number of the current attempt, counted from the last time that a person resumed the task. */
export function attemptNumber(state: State): number {
  return attemptsThisRound(state).length + 1;
}

export function isLateAttempt(state: State): boolean {
  return attemptNumber(state) >= LATE_ATTEMPT;
}

export function attemptsAllowed({ triage, policy }: State): number {
  const grade = triage && triage.confidence < MIN_CONFIDENCE ? 'unsure' : (triage?.difficulty ?? 'easy');
  return Math.min(ATTEMPTS_BY_DIFFICULTY[grade], policy.attempts);
}

function isEscalated(state: State): boolean {
  return state.policy.hasEscalation && isLateAttempt(state);
}

export function modelTier(state: State, stage: Stage): ModelTier {
  if ((state.errors[stage] ?? 0) >= PRIMARY_TRIES || state.pauses >= PAUSES_TO_FALLBACK) return 'fallback';
  return stage === authorOf(state) && isEscalated(state) ? 'escalation' : 'primary';
}

export function triesAllowed(state: State): number {
  return PRIMARY_TRIES + (state.policy.hasFallback ? 1 : 0);
}

/** Detects attempts that keep repeating the same change or the same failure. */
function detectLoop(attempts: readonly Attempt[]): FailureReason | null {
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

/** Whether the next attempt should build on the change that failed this way. */
function isWorthKeeping({ kind, candidate }: State, cause: AttemptFailure): boolean {
  if (cause.type !== 'failure') return cause.type === 'objections';
  const hasPassedGuard = candidate?.verdicts.guard?.status === 'passed';
  return cause.failure.frozenPassed || (hasPassedGuard && routeOf(kind).isCumulative === true);
}
