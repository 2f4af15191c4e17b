import type { Attachment } from '../task/attachment.ts';
import type { FrozenTests } from '../task/evidence.ts';
import type { Kind } from '../task/routes.ts';
import type { Settings } from '../task/settings.ts';
import type { Policy, State } from '../task/state.ts';

export interface Circumstances {
  /** The request itself asked to see the plan first. */
  readonly planFirst: boolean;
  readonly hasFallback: boolean;
  readonly hasEscalation: boolean;
}

export function policyFor(settings: Settings, circumstances: Circumstances): Policy {
  return {
    attempts: settings.limits.attempts,
    proofRequired: settings.proof === 'required',
    reviewMode: settings.review_mode,
    stages: settings.stages,
    planApproval: settings.plan_approval || circumstances.planFirst,
    planFirst: circumstances.planFirst,
    pushApproval: settings.push_approval,
    hasFallback: circumstances.hasFallback,
    hasEscalation: circumstances.hasEscalation,
  };
}

export interface Beginning {
  readonly policy: Policy;
  /** Null leaves it to triage. */
  readonly kind: Kind | null;
  readonly guidance: readonly string[];
  readonly attachments?: readonly Attachment[];
  /** The frozen tests of the pull request that the task follows up. */
  readonly frozen: FrozenTests | null;
  /** The kind of the task that opened that pull request. */
  readonly parentKind?: Kind | null;
  /** What a writer accepted on that pull request. */
  readonly accepted?: State['accepted'];
  readonly fromOutsider?: boolean;
}

export function initialState(beginning: Beginning): State {
  const {
    policy,
    kind,
    guidance,
    attachments = [],
    frozen,
    parentKind = null,
    accepted = null,
    fromOutsider = false,
  } = beginning;
  return {
    version: 2,
    status: 'queued',
    stop: null,
    stops: 0,
    round: 1,
    policy,
    guidance: [...guidance],
    attachments: [...attachments],
    hasOutsiderText: fromOutsider,
    kind,
    parentKind,
    triage: null,
    done: {},
    errors: {},
    pauses: 0,
    notes: { located: [], plan: null, debug: null, search: null, requestedStages: [] },
    pins: null,
    frozen,
    unproven: null,
    resetTree: null,
    attemptBaseTree: null,
    conflicts: [],
    rebases: 0,
    lostRaces: 0,
    candidate: null,
    preRefactorCandidate: null,
    deadlock: null,
    rulings: 0,
    attempts: [],
    approved: { plan: false, tree: null },
    accepted,
    publishing: false,
    commit: null,
    delivery: null,
    answer: null,
  };
}
