import type { Change } from '../task/change.ts';
import type { ReadBack } from '../task/document.ts';
import type { Failure, Review } from '../task/evidence.ts';
import type {
  CodeResult,
  CommitResult,
  DeliveryResult,
  Errored,
  Merge,
  Outputs,
  Preparation,
  RuledOutputs,
} from '../task/outcome.ts';
import { type Check, type Stage, traitsOf } from '../task/routes.ts';
import { hasFrozen, type State, standingChallenges } from '../task/state.ts';
import { applyRuling, awaitSubtask, ruleByDefault } from './arbitration.ts';
import { afterVision } from './attachments.ts';
import { afterFailedAttempt, modelTier, PRIMARY_TRIES, triesAllowed } from './attempts.ts';
import { afterLinks } from './links.ts';
import { afterReproduce } from './reproduction.ts';
import {
  afterQuality,
  afterSuite,
  afterTester,
  afterVerify,
  dropRefactoring,
  dropTestersTests,
  unverify,
} from './testing.ts';
import { codeFrom, fail, markDone, propose, undo, unfreeze, wait } from './transitions.ts';
import { judge, plainVerdict, recordVerdict } from './verdicts.ts';

/** How many times a change is rebased onto a moved branch before the task waits. */
const MAX_REBASES = 1;
/** How many times the commit is remade when the branch moves just before the push. */
const MAX_LOST_RACES = 1;

/** Returns the state after a stage has passed. */
export function afterPass<S extends Stage>(state: State, stage: S, output: Outputs[S]): State {
  const rules: { [K in Stage]?: (state: State, output: Outputs[K]) => State } = RULES;
  return rules[stage]?.(state, output) ?? saveAsNote(state, stage, output);
}

function saveAsNote(state: State, stage: Stage, output: unknown): State {
  return markDone({ ...state, notes: { ...state.notes, [stage]: output } }, stage);
}

const RULES: { [S in keyof RuledOutputs]: (state: State, output: RuledOutputs[S]) => State } = {
  fetch: (state, pins) => {
    const pinned = markDone({ ...state, pins, resetTree: pins.startTree, attemptBaseTree: pins.startTree }, 'fetch');
    return state.kind === 'review' ? propose(pinned, bareChange(pins.startTree, '')) : pinned;
  },
  links: afterLinks,
  vision: afterVision,
  triage: (state, triage) => {
    // A change that a mention asks for is another task's work, and that task asks its own questions.
    if (state.isMention) return markDone({ ...state, triage }, 'triage');
    return triage.question
      ? wait({ ...state, triage }, { cause: 'question', question: triage.question })
      : markDone({ ...state, triage, kind: triage.kind }, 'triage');
  },
  locate: (state, located) => markDone({ ...state, notes: { ...state.notes, located } }, 'locate'),
  prepare: afterPrepare,
  setup: (state, recipe) => markDone({ ...state, notes: { ...state.notes, recipe } }, 'setup'),
  plan: (state, output) => saveAsNote(state, 'plan', output),
  reproduce: afterReproduce,
  merge: (state, merge) => {
    const merged = markDone(carryOver(state, merge), 'merge');
    if (merge.conflicts.length > 0) return merged;
    // Approve a clean merge unless every push needs approval: no model made it, so no outsider's text influenced it.
    const tree = state.policy.pushApproval === 'always' ? state.approved.tree : merge.tree;
    return propose({ ...merged, approved: { ...state.approved, tree } }, bareChange(merge.tree, merge.title));
  },
  debug: (state, output) => saveAsNote(state, 'debug', output),
  reflect: (state, reflection) => {
    const attempts = state.attempts.map((attempt, i, all) =>
      i === all.length - 1 ? { ...attempt, reflection } : attempt,
    );
    return markDone({ ...state, attempts }, 'reflect');
  },
  search: (state, output) => saveAsNote(state, 'search', output),
  code: afterCode,
  refactor: (state, change) =>
    markDone({ ...propose(state, change), preRefactorCandidate: state.candidate }, 'refactor'),
  guard: afterGuard,
  verify: afterVerify,
  quality: afterQuality,
  reviewer: afterReview('reviewer'),
  tester: afterTester,
  security: afterReview('security'),
  suite: afterSuite,
  arbiter: applyRuling,
  subtask: awaitSubtask,
  answer: (state, answer) => markDone({ ...state, answer }, 'answer'),
  document: afterCode,
  commit: afterCommit,
  deliver: afterDeliver,
};

function bareChange(tree: string, title: string): Change {
  return { tree, title, summary: '', declaredTests: [], replies: [] };
}

function afterPrepare(state: State, result: Preparation): State {
  if (result === 'running') return { ...state, isSuiteSlow: true, isBaselineRunning: true };
  const judged = { ...state, isBaselineRunning: false };
  if (result === null || result === 'slow') return markDone({ ...judged, isSuiteSlow: result === 'slow' }, 'prepare');
  // What `reproduce` found beside a baseline that proved unusable is of no use either.
  const cleared = state.isBaselineRunning ? { ...unfreeze(judged), unproven: null } : judged;
  return undo({ ...cleared, notes: { ...state.notes, setupRequest: result } }, 'setup');
}

function afterCode(state: State, result: CodeResult): State {
  if (result.status === 'done') return propose(state, result.change);
  return result.status === 'test_is_wrong' && (hasFrozen(state) || standingChallenges(state).length > 0)
    ? afterFailedAttempt(state, { type: 'dispute', reason: result.reason })
    : wait(state, { cause: 'blocked', reason: result.reason });
}

function afterGuard(state: State, readBack: ReadBack | null): State {
  const candidate = state.candidate && readBack ? { ...state.candidate, readBack } : state.candidate;
  const judged = recordVerdict({ ...state, candidate }, 'guard', plainVerdict('passed', ''));
  return readBack?.isAlone
    ? recordVerdict(judged, 'tester', plainVerdict('skipped', 'A document has no tests.'))
    : judged;
}

function afterReview(check: Check): (state: State, review: Review) => State {
  return (state, review) => recordVerdict(state, check, judge(check, review, state.policy.reviewMode));
}

/** Moves the task onto the merge's commits and tree, and makes `prepare` and the coder due again. */
function carryOver(state: State, { pins, tree, conflicts }: Merge): State {
  return undo({ ...codeFrom(state, tree), pins, resetTree: tree, conflicts }, 'prepare');
}

function afterCommit(state: State, result: CommitResult): State {
  if (result.status === 'committed') return markDone({ ...state, commit: result.commit }, 'commit');
  if (state.rebases >= MAX_REBASES) return wait(state, { cause: 'moved' });
  const { merge } = result;
  const moved = { ...carryOver(state, merge), rebases: state.rebases + 1 };
  const change = state.candidate?.change;
  return change && merge.conflicts.length === 0 ? propose(moved, { ...change, tree: merge.tree }) : moved;
}

function afterDeliver(state: State, result: DeliveryResult): State {
  if (result.status === 'delivered') return markDone({ ...state, delivery: result.delivery }, 'deliver');
  const again = undo({ ...state, commit: null, lostRaces: state.lostRaces + 1 }, 'commit');
  return state.lostRaces >= MAX_LOST_RACES ? wait(again, { cause: 'moved' }) : again;
}

/** After this many waits for a rate limit, the task waits for a person. */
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
  if (stage === 'guard' || stage === 'verify') return afterRejection(state, stage, failure);
  if (stage === 'suite') return afterSuiteFailure(state, failure);
  return failure.type === 'environment'
    ? wait(state, { cause: 'environment', failure })
    : fail(state, { cause: 'refused', failure });
}

function afterRejection(state: State, check: 'guard' | 'verify', failure: Failure): State {
  if (state.withoutTestersTests) return dropTestersTests(state);
  if (state.preRefactorCandidate) return dropRefactoring(state, failure.summary);
  // Nothing was learned about the change, so it gets no verdict and is verified again when the task resumes.
  if (failure.type === 'environment') return afterFailedAttempt(state, { type: 'failure', failure });
  const { summary, detail, tests } = failure;
  const judged = recordVerdict(state, check, { ...plainVerdict('failed', summary, detail), ...(tests && { tests }) });
  return state.kind === 'review' || state.publishing
    ? judged
    : afterFailedAttempt(judged, { type: 'failure', failure });
}

/** A failure in the whole suite overturns the verdict of `verify`. */
function afterSuiteFailure(state: State, failure: Failure): State {
  if (failure.type === 'environment') return wait(state, { cause: 'environment', failure });
  // `verify` now runs the failing files too, so it shows whether the tester's tests or a refactoring were at fault.
  if (state.withoutTestersTests) return unverify(dropTestersTests(state));
  if (state.preRefactorCandidate && !state.publishing) return unverify(dropRefactoring(state, failure.summary));
  return afterRejection(unverify({ ...state, preRefactorCandidate: null }), 'verify', failure);
}

export function afterSkip(state: State, stage: Stage, reason: string): State {
  if (stage === 'quality') return recordVerdict(state, stage, plainVerdict('skipped', reason));
  if (isOptional(state, stage)) return markDone(state, stage, reason);
  // Treat a skipped required stage as an error, so that it never counts as passed.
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
