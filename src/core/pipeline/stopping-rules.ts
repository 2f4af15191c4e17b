import type { Ruling } from '../task/notes.ts';
import type { Attempt, AttemptFailure, Objection, State } from '../task/state.ts';
import { attemptsAllowed, attemptsThisRound, circling, isEscalated, isWorthKeeping } from './attempts.ts';
import { codeFrom, fail, undo, wait } from './transitions.ts';

const MAX_RULINGS = 2;
const REJECTIONS_TO_DEADLOCK = 3;

/** The stopping rules, in their order of precedence. A spent budget comes before them all, as an event of its own. */
export function afterFailedAttempt(state: State, cause: AttemptFailure): State {
  if (cause.type === 'failure' && cause.failure.type === 'environment') {
    return wait(state, { cause: 'environment', failure: cause.failure });
  }
  if (state.rulings < MAX_RULINGS && isDeadlock(cause, attemptsThisRound(state))) {
    return { ...state, deadlock: { cause, ruling: null } };
  }

  const ended = endAttempt(state, cause, null);
  const attempts = attemptsThisRound(ended);
  const circle = circling(attempts);
  const goesOn = circle ? isEscalationDue(ended) : attempts.length < attemptsAllowed(state);
  // With no attempt to follow, no stage falls due again.
  return goesOn ? ended : fail({ ...ended, done: state.done }, circle ?? { cause: 'attempts' });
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

/** Files the present attempt, and makes the next one due. */
export function endAttempt(state: State, cause: AttemptFailure, ruling: Ruling | null): State {
  const { round, candidate } = state;
  const start = state.pins?.start ?? null;
  const attempt: Attempt = {
    round,
    start,
    candidate,
    cause,
    escalated: isEscalated(state),
    reflection: null,
    ruling,
  };
  const from = candidate && isWorthKeeping(cause) ? candidate.change.tree : state.resetTree;
  const ended = {
    ...codeFrom(state, from),
    attempts: [...state.attempts, attempt],
    notes: { ...state.notes, debug: null, search: null },
  };
  const hasTrace = cause.type === 'failure' && cause.failure.type !== 'patch';
  return undo(ended, 'debug', 'reflect', 'search', ...(hasTrace ? ['locate' as const] : []));
}
