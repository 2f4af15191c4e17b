import type { Ruling } from '../task/notes.ts';
import {
  type AttemptFailure,
  authorOf,
  hasFrozen,
  lastAttempt,
  type Objection,
  type State,
  standingChallenges,
} from '../task/state.ts';
import { endAttempt } from './attempts.ts';
import { markDone, unfreeze, wait } from './transitions.ts';
import { isVeto, recordVerdict } from './verdicts.ts';

/** The rulings that are allowed for this deadlock. The arbiter's prompt lists them, and `applyRuling` enforces them. */
export function allowedRulings(state: State): Ruling['ruling'][] {
  const cause = state.deadlock?.cause;
  const dismissible =
    cause?.type === 'objections'
      ? !cause.objections.some((objection) => isVeto(objection) || objection.finding.basis === 'tool')
      : standingChallenges(state).length > 0;
  const rewritable =
    'reproduce' in state.done && hasFrozen(state) && !state.attempts.some((a) => a.ruling?.ruling === 'rewrite_test');
  return [
    ...(dismissible ? ['approve' as const] : []),
    'conditions',
    ...(rewritable ? ['rewrite_test' as const] : []),
    'subtask',
    'ask_human',
  ];
}

export function applyRuling(state: State, proposed: Ruling): State {
  if (!state.deadlock) throw new Error('The arbiter ruled although there is no deadlock.');
  const rejection = `The arbiter's ruling, \`${proposed.ruling}\`, is not allowed here. Its reason: ${proposed.reason}`;
  const ruling = allowedRulings(state).includes(proposed.ruling) ? proposed : askHuman(rejection);
  return carryOut({ ...state, rulings: state.rulings + 1 }, state.deadlock.cause, ruling);
}

/** Asks a person to decide, because the arbiter gave no ruling. */
export function ruleByDefault(state: State, reason: string): State {
  return applyRuling(state, askHuman(`The arbiter gave no ruling. ${reason}`));
}

function askHuman(reason: string): Ruling {
  return { ruling: 'ask_human', reason, conditions: [] };
}

function carryOut(state: State, cause: AttemptFailure, ruling: Ruling): State {
  switch (ruling.ruling) {
    case 'approve':
      return cause.type === 'objections'
        ? dismiss(state, cause.objections, ruling.reason)
        : upholdDispute(state, ruling.reason);
    case 'conditions':
      return endAttempt(state, cause, ruling);
    case 'rewrite_test':
      return unfreeze(endAttempt(state, cause, ruling));
    case 'subtask':
      return { ...state, deadlock: { cause, ruling } };
    case 'ask_human':
      return wait(endAttempt(state, cause, ruling), { cause: 'deadlock', question: ruling.reason });
  }
}

/** Makes the task wait for the issue that was opened for its prerequisite. */
export function awaitSubtask(state: State, number: number): State {
  if (!state.deadlock) throw new Error('A subtask was opened although there is no deadlock.');
  return wait(endAttempt(state, state.deadlock.cause, state.deadlock.ruling), { cause: 'subtask', number });
}

/** The coder was right about the tester's tests. If nothing else spoke against its last change, that change goes on. */
function upholdDispute(state: State, reason: string): State {
  const { candidate = null, cause, start } = lastAttempt(state) ?? {};
  const objections = cause?.type === 'objections' ? cause.objections : [];
  const failedOnlyThose = objections.length > 0 && objections.every(({ finding }) => finding.basis === 'test');
  if (!failedOnlyThose || start !== state.pins?.start || state.resetTree === state.attemptBaseTree) {
    return { ...overruleChallenges(state), deadlock: null };
  }
  return dismiss(markDone({ ...state, candidate }, authorOf(state)), objections, reason);
}

function overruleChallenges(state: State): State {
  return { ...state, challenges: state.challenges.map((challenge) => ({ ...challenge, isOverruled: true })) };
}

function dismiss(state: State, objections: readonly Objection[], reason: string): State {
  const checks = objections.map(({ check }) => check);
  const ruled = objections.some(({ finding }) => finding.basis === 'test') ? overruleChallenges(state) : state;
  return checks.reduce<State>(
    (dismissed, check) => {
      const verdict = dismissed.candidate?.verdicts[check];
      if (!verdict) return dismissed;
      const status = verdict.unseen.length > 0 ? 'incomplete' : 'dismissed';
      return recordVerdict(dismissed, check, { ...verdict, status, note: reason });
    },
    { ...ruled, deadlock: null },
  );
}
