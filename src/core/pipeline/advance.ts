import type { Change } from '../task/change.ts';
import type { ReadBack } from '../task/document.ts';
import type { Review } from '../task/evidence.ts';
import type {
  Coding,
  Committing,
  Delivering,
  Merge,
  Outputs,
  Reproduction,
  RuledOutputs,
  Writing,
} from '../task/outcome.ts';
import type { Check, Stage } from '../task/routes.ts';
import type { State } from '../task/state.ts';
import { awaitSubtask, rule } from './arbitration.ts';
import { looked } from './attachments.ts';
import { afterFailedAttempt } from './stopping-rules.ts';
import { codeFrom, markDone, propose, undo, wait } from './transitions.ts';
import { judge, plainVerdict, record } from './verdicts.ts';

/** A change is carried over to a moved head this often; after that the task waits. */
const MAX_REBASES = 1;
/** Likewise for a commit that is made again because the branch moved before it was pushed. */
const MAX_LOST_RACES = 1;

/** What follows from a stage that passed. */
export function advance<S extends Stage>(state: State, stage: S, output: Outputs[S]): State {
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
  vision: looked,
  triage: (state, triage) =>
    triage.question
      ? wait({ ...state, triage }, { cause: 'question', question: triage.question })
      : markDone({ ...state, triage, kind: triage.kind }, 'triage'),
  locate: (state, located) => markDone({ ...state, notes: { ...state.notes, located } }, 'locate'),
  prepare: (state) => markDone(state, 'prepare'),
  plan: (state, output) => saveAsNote(state, 'plan', output),
  reproduce: reproduced,
  merge: (state, merge) => {
    const merged = markDone(carryOver(state, merge), 'merge');
    if (merge.conflicts.length > 0) return merged;
    // No model has a part in a clean merge, so no outsider's text can have shaped it.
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
  code: coded,
  refactor: (state, change) =>
    markDone({ ...propose(state, change), preRefactorCandidate: state.candidate }, 'refactor'),
  guard: guarded,
  verify: (state, evidence) => {
    const candidate = state.candidate && { ...state.candidate, evidence };
    return record({ ...state, candidate, preRefactorCandidate: null }, 'verify', plainVerdict('passed', ''));
  },
  quality: reviewed('quality'),
  reviewer: reviewed('reviewer'),
  tester: reviewed('tester'),
  security: reviewed('security'),
  arbiter: rule,
  subtask: awaitSubtask,
  answer: (state, answer) => markDone({ ...state, answer }, 'answer'),
  document: written,
  commit: committed,
  deliver: delivered,
};

function bareChange(tree: string, title: string): Change {
  return { tree, title, summary: '', declaredTests: [], replies: [] };
}

function reproduced(state: State, reproduction: Reproduction): State {
  if (reproduction.status === 'red') {
    const { tree, frozen } = reproduction;
    return markDone({ ...state, frozen, unproven: null, resetTree: tree, attemptBaseTree: tree }, 'reproduce');
  }
  return state.policy.proofRequired
    ? wait(state, { cause: 'untestable', reason: reproduction.reason })
    : markDone({ ...state, unproven: reproduction.reason }, 'reproduce', reproduction.reason);
}

function coded(state: State, coding: Coding): State {
  if (coding.status === 'done') return propose(state, coding.change);
  return coding.status === 'test_is_wrong' && state.frozen
    ? afterFailedAttempt(state, { type: 'dispute', reason: coding.reason })
    : wait(state, { cause: 'blocked', reason: coding.reason });
}

function written(state: State, writing: Writing): State {
  if (writing.status === 'blocked') return wait(state, { cause: 'blocked', reason: writing.reason });
  return propose(state, writing.change);
}

function guarded(state: State, readBack: ReadBack | null): State {
  const candidate = state.candidate && readBack ? { ...state.candidate, readBack } : state.candidate;
  const judged = record({ ...state, candidate }, 'guard', plainVerdict('passed', ''));
  return readBack?.isAlone ? record(judged, 'tester', plainVerdict('skipped', 'A document has no tests.')) : judged;
}

function reviewed(check: Check): (state: State, review: Review) => State {
  return (state, review) => record(state, check, judge(check, review, state.policy.reviewMode));
}

function carryOver(state: State, { pins, tree, conflicts }: Merge): State {
  return undo({ ...codeFrom(state, tree), pins, resetTree: tree, conflicts }, 'prepare');
}

function committed(state: State, committing: Committing): State {
  if (committing.status === 'committed') return markDone({ ...state, commit: committing.commit }, 'commit');
  if (state.rebases >= MAX_REBASES) return wait(state, { cause: 'moved' });
  const { merge } = committing;
  const moved = { ...carryOver(state, merge), rebases: state.rebases + 1 };
  const change = state.candidate?.change;
  return change && merge.conflicts.length === 0 ? propose(moved, { ...change, tree: merge.tree }) : moved;
}

function delivered(state: State, delivering: Delivering): State {
  if (delivering.status === 'delivered') return markDone({ ...state, delivery: delivering.delivery }, 'deliver');
  const again = undo({ ...state, commit: null, lostRaces: state.lostRaces + 1 }, 'commit');
  return state.lostRaces >= MAX_LOST_RACES ? wait(again, { cause: 'moved' }) : again;
}
