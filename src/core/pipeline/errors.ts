import type { Failure } from '../task/evidence.ts';
import type { Errored } from '../task/outcome.ts';
import type { Stage } from '../task/routes.ts';
import { traitsOf } from '../task/routes.ts';
import type { State } from '../task/state.ts';
import { ruleByDefault } from './arbitration.ts';
import { modelTier, PRIMARY_TRIES, triesAllowed } from './attempts.ts';
import { afterFailedAttempt } from './stopping-rules.ts';
import { fail, markDone, wait } from './transitions.ts';
import { plainVerdict, record } from './verdicts.ts';

/** A rate limit that outlasts this many waits needs a person. */
const MAX_PAUSES = 20;

/** A plan that a person must approve cannot be skipped. */
function isOptional(state: State, stage: Stage): boolean {
  return traitsOf(stage).optional === true && !(stage === 'plan' && state.policy.planApproval);
}

export function afterFailure(state: State, stage: Stage, failure: Failure): State {
  if (isOptional(state, stage)) return markDone(state, stage, failure.summary);
  if (stage === 'arbiter') return ruleByDefault(state, failure.summary);
  if (stage === 'reproduce' && failure.type !== 'environment') return wait(state, { cause: 'not-reproduced', failure });
  if (stage === 'code' || stage === 'document') return afterFailedAttempt(state, { type: 'failure', failure });
  if (stage === 'guard' || stage === 'verify') return rejected(state, stage, failure);
  return failure.type === 'environment'
    ? wait(state, { cause: 'environment', failure })
    : fail(state, { cause: 'refused', failure });
}

function rejected(state: State, check: 'guard' | 'verify', failure: Failure): State {
  if (state.preRefactorCandidate) {
    const restored = { ...state, candidate: state.preRefactorCandidate, preRefactorCandidate: null };
    return markDone(restored, 'refactor', `The tidying was dropped. ${failure.summary}`);
  }
  // Nothing was learned about the change, so it gets no verdict and is verified again when the task resumes.
  if (failure.type === 'environment') return afterFailedAttempt(state, { type: 'failure', failure });
  const judged = record(state, check, plainVerdict('failed', failure.summary, failure.detail));
  return state.kind === 'review' ? judged : afterFailedAttempt(judged, { type: 'failure', failure });
}

export function afterSkip(state: State, stage: Stage, reason: string): State {
  if (stage === 'quality') return record(state, stage, plainVerdict('skipped', reason));
  if (isOptional(state, stage)) return markDone(state, stage, reason);
  // Skipping must never stand in for passing.
  return afterError(state, stage, { status: 'errored', reason, retry: 'never' });
}

export function afterError(state: State, stage: Stage, { reason, retry }: Errored): State {
  if (typeof retry === 'object') {
    return state.pauses < MAX_PAUSES
      ? wait({ ...state, pauses: state.pauses + 1 }, { cause: 'time', until: retry.at, reason })
      : wait(state, { cause: 'errored', stage, reason: `${reason} Waiting ${MAX_PAUSES} times did not help.` });
  }
  if (retry === 'fallback') {
    return state.policy.hasFallback && modelTier(state, stage) !== 'fallback'
      ? { ...state, errors: { ...state.errors, [stage]: PRIMARY_TRIES } }
      : wait(state, { cause: 'errored', stage, reason });
  }
  const errors = (state.errors[stage] ?? 0) + 1;
  const counted = { ...state, errors: { ...state.errors, [stage]: errors } };
  if (retry !== 'never' && errors < triesAllowed(state)) return counted;

  const cleared = { ...state, errors: { ...state.errors, [stage]: 0 } };
  if (isOptional(state, stage)) return markDone(cleared, stage, reason);
  if (stage === 'arbiter') return ruleByDefault(cleared, reason);
  return wait(counted, { cause: 'errored', stage, reason });
}
