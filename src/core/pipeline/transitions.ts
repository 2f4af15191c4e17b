import type { Attachment } from '../task/attachment.ts';
import type { Change } from '../task/change.ts';
import type { FrozenTests } from '../task/evidence.ts';
import type { Link } from '../task/link.ts';
import { isFollowUp, type Kind, type Stage } from '../task/routes.ts';
import type { Settings } from '../task/settings.ts';
import { authorOf, type Policy, type State } from '../task/state.ts';
import type { Cancellation, FailureReason, Wait } from '../task/stop.ts';

interface PolicyOptions {
  /** The request itself asked to see the plan first. */
  readonly planFirst: boolean;
  readonly hasFallback: boolean;
  readonly hasEscalation: boolean;
}

export function policyFor(settings: Settings, options: PolicyOptions): Policy {
  return {
    attempts: settings.limits.attempts,
    proofRequired: settings.proof === 'required',
    reviewMode: settings.review_mode,
    stages: settings.stages,
    planApproval: settings.plan_approval || options.planFirst,
    planFirst: options.planFirst,
    pushApproval: settings.push_approval,
    hasFallback: options.hasFallback,
    hasEscalation: options.hasEscalation,
  };
}

interface InitialStateOptions {
  readonly policy: Policy;
  /** Null lets triage choose. */
  readonly kind: Kind | null;
  readonly guidance: readonly string[];
  readonly attachments?: readonly Attachment[];
  readonly links?: readonly Link[];
  /** The frozen tests, or the measurement, of the pull request that the task follows up. */
  readonly frozen?: FrozenTests | null;
  readonly measurement?: State['measurement'];
  /** The kind of the task that opened that pull request. */
  readonly parentKind?: Kind | null;
  /** What a writer accepted on that pull request. */
  readonly accepted?: State['accepted'];
  readonly fromOutsider?: boolean;
  readonly isMention?: boolean;
}

export function initialState({ links = [], ...options }: InitialStateOptions): State {
  return {
    version: 2,
    status: 'queued',
    stop: null,
    stops: 0,
    round: 1,
    policy: options.policy,
    guidance: [...options.guidance],
    reporterAnswers: [],
    attachments: [...(options.attachments ?? [])],
    links: [...links],
    hasOutsiderText: options.fromOutsider || links.some(({ fromOutsider }) => fromOutsider),
    kind: options.kind,
    parentKind: options.parentKind ?? null,
    isMention: options.isMention ?? false,
    triage: null,
    corrections: [],
    done: {},
    errors: {},
    pauses: 0,
    notes: { located: [], plan: null, debug: null, search: null, requestedStages: [] },
    pins: null,
    isSuiteSlow: false,
    isBaselineRunning: false,
    frozen: options.frozen ?? null,
    measurement: options.measurement ?? null,
    unproven: null,
    resetTree: null,
    attemptBaseTree: null,
    conflicts: [],
    rebases: 0,
    lostRaces: 0,
    candidate: null,
    preRefactorCandidate: null,
    withoutTestersTests: null,
    challenges: [],
    deadlock: null,
    rulings: 0,
    attempts: [],
    approved: { plan: false, tree: null },
    accepted: options.accepted ?? null,
    publishing: false,
    commit: null,
    delivery: null,
    answer: null,
  };
}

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
  return { ...state, status: 'queued', stop: null, errors: {}, lostRaces: 0, isBaselineRunning: false };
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

/** Makes a change the candidate. No verdict on another tree carries over. */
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
    withoutTestersTests: null,
    deadlock: null,
    commit: null,
    publishing: false,
  };
  return undo(cleared, 'code', 'document', 'commit');
}

/** Discards what is frozen and the change, so that `reproduce` starts again. */
export function unfreeze(state: State): State {
  const resetTree = state.pins?.startTree ?? null;
  return undo(
    { ...codeFrom(state, resetTree), resetTree, frozen: null, measurement: null, conflicts: [] },
    'reproduce',
  );
}

/** Drops everything that depends on the pinned commits, so that the task starts again on the current head. */
export function repin(state: State): State {
  const forgotten = isFollowUp(state.kind) ? {} : { frozen: null, measurement: null };
  const cleared = { ...codeFrom(state, null), ...forgotten, unproven: null, conflicts: [] };
  return undo(cleared, 'fetch', 'merge', 'recall', 'locate', 'prepare', 'reproduce');
}
