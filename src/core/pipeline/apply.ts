import { isDeepStrictEqual } from 'node:util';
import type { Notes } from '../task/notes.ts';
import type { StageOutcome } from '../task/outcome.ts';
import { checkSchema, gateSchema, type Stage } from '../task/routes.ts';
import { isActive, type State } from '../task/state.ts';
import type { Cancellation, Overrun } from '../task/stop.ts';
import { afterFailedAttempt } from './attempts.ts';
import { accept, approve, publish, type Retry, retry, takeReportersAnswer, wake } from './commands.ts';
import { isSettled, next } from './next.ts';
import { afterError, afterFailure, afterPass, afterSkip } from './outcomes.ts';
import { cancel, wait } from './transitions.ts';
import { objectionsTo } from './verdicts.ts';

export type Event =
  /** A worker starts running the task. */
  | { readonly type: 'start' }
  | ({ readonly type: 'outcome' } & StageOutcome)
  | { readonly type: 'notes'; readonly notes: Partial<Notes> }
  | { readonly type: 'overrun'; readonly overrun: Overrun }
  | { readonly type: 'cancel'; readonly cancellation: Cancellation }
  /** The model is about to be shown text of someone without write access. */
  | { readonly type: 'outsider-text' }
  | ({ readonly type: 'retry' } & Retry)
  | { readonly type: 'reporter-answer'; readonly text: string }
  | { readonly type: 'accept'; readonly by: string }
  | { readonly type: 'approve' | 'publish' | 'wake' };

/** The state after an event. An event that does not fit the state changes nothing. */
export function apply(state: State, event: Event): State {
  switch (event.type) {
    case 'start':
      return state.status === 'queued' ? settle({ ...state, status: 'running' }) : state;
    case 'outcome':
      return next(state).includes(event.stage) ? settle(afterOutcome(state, event)) : state;
    case 'notes':
      return mergeNotes(state, event.notes);
    case 'overrun':
      return state.status === 'running' ? wait(state, { cause: 'budget', overrun: event.overrun }) : state;
    case 'cancel':
      return isActive(state.status) || state.status === 'waiting' ? cancel(state, event.cancellation) : state;
    case 'outsider-text':
      return state.hasOutsiderText ? state : { ...state, hasOutsiderText: true };
    case 'retry':
      return retry(state, event);
    case 'reporter-answer':
      return takeReportersAnswer(state, event.text);
    case 'accept':
      return accept(state, event.by);
    case 'approve':
      return approve(state);
    case 'publish':
      return publish(state);
    case 'wake':
      return wake(state);
  }
}

function mergeNotes(state: State, changed: Partial<Notes>): State {
  const notes = { ...state.notes, ...changed };
  return isDeepStrictEqual(notes, state.notes) ? state : settle({ ...state, notes });
}

function afterOutcome<S extends Stage>(state: State, { stage, outcome }: StageOutcome<S>): State {
  if (outcome.status === 'errored') return afterError(state, stage, outcome);
  const cleared = { ...state, errors: { ...state.errors, [stage]: 0 }, pauses: 0 };
  switch (outcome.status) {
    case 'passed':
      return afterPass(cleared, stage, outcome.output);
    case 'failed':
      return afterFailure(cleared, stage, outcome.failure);
    case 'skipped':
      return afterSkip(cleared, stage, outcome.reason);
    case 'held':
      return wait(cleared, outcome.wait);
    case 'cancelled':
      return cancel(cleared, outcome.cancellation);
  }
}

/** Applies the rules that depend on the whole state: the gates' joint verdict, approvals, and the end of the route. */
function settle(state: State): State {
  if (state.status !== 'running' || state.deadlock) return state;
  const due = next(state);
  if (due.length === 0) return { ...state, status: 'succeeded', stops: state.stops + 1 };
  if (state.kind === 'review') return state;
  const isPushDue = due.includes('commit') || due.includes('deliver');
  if (state.publishing) return isPushDue ? awaitPushApproval(state) : state;

  const objections = objectionsTo(state.candidate);
  const allGatesSettled = gateSchema.options.every((gate) => isSettled(state, gate));
  if (objections.some(({ check }) => allGatesSettled || check === 'quality')) {
    return afterFailedAttempt(state, { type: 'objections', objections });
  }
  if (state.policy.planApproval && 'plan' in state.done && !state.approved.plan) {
    return wait(state, { cause: 'plan-approval' });
  }
  return isPushDue ? checkBeforePush(state) : state;
}

/** Drops the verdict of a check that saw only part of the change, and waits. Otherwise asks for any approval. */
function checkBeforePush(state: State): State {
  const { candidate } = state;
  if (!candidate) return state;
  const stage = checkSchema.options.find((check) => candidate.verdicts[check]?.status === 'incomplete');
  if (stage) {
    const { [stage]: verdict, ...verdicts } = candidate.verdicts;
    const reason = `It could not be shown ${verdict?.unseen.join(', ')}.`;
    return wait({ ...state, candidate: { ...candidate, verdicts } }, { cause: 'errored', stage, reason });
  }
  return awaitPushApproval(state);
}

function awaitPushApproval(state: State): State {
  const { policy, hasOutsiderText, approved, candidate } = state;
  const isNeeded = policy.pushApproval === 'always' || (policy.pushApproval === 'outsiders' && hasOutsiderText);
  return isNeeded && approved.tree !== candidate?.change.tree ? wait(state, { cause: 'push-approval' }) : state;
}
