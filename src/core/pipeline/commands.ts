import { isDeepStrictEqual } from 'node:util';
import { gateSchema } from '../task/routes.ts';
import type { Settings } from '../task/settings.ts';
import { type Attempt, authorOf, type Candidate, type Policy, type State } from '../task/state.ts';
import { requeueAttachments } from './attachments.ts';
import { endAttempt } from './attempts.ts';
import { requeueLinks } from './links.ts';
import { isSettled } from './next.ts';
import { codeFrom, markDone, newRound, repin, resume, undo, unfreeze } from './transitions.ts';
import { isVeto, objectionsTo } from './verdicts.ts';

/** The settings that no verdict depends on. A change to any other key invalidates the verdicts. */
const SETTINGS_WITHOUT_EFFECT_ON_VERDICTS: readonly string[] = [
  ...['enabled', 'label', 'min_role', 'allowed_users', 'other_pull_requests', 'max_open_pull_requests', 'learning'],
  ...['plan_approval', 'push_approval', 'stages', 'models', 'base', 'branch_prefix', 'commit_template'],
  ...['repair_updates', 'update_bots'],
];

/** How often the author may resume one task by answering it. */
export const MAX_REPORTER_ANSWERS = 3;

export interface Retry {
  readonly guidance: string | null;
  readonly policy: Policy;
  /** The title, body and comments, if they were read again for this retry. */
  readonly texts?: readonly string[];
  /** The task's refreshed text includes text by someone without write access. */
  readonly fromOutsider?: boolean;
  /** What changed settings have invalidated: the verdicts on the change, or all the work. */
  readonly outdated?: 'verdicts' | 'work' | null;
}

export function outdatedBy(before: Settings, now: Settings): Retry['outdated'] {
  // Restart the work, because custom review rules are read from the pinned commit, which may predate them.
  if (now.review_mode === 'custom' && before.review_mode !== 'custom') return 'work';
  const verdictSettings = ({ limits: { files, lines }, ...rest }: Settings): object =>
    Object.fromEntries(
      Object.entries({ ...rest, files, lines }).filter(([key]) => !SETTINGS_WITHOUT_EFFECT_ON_VERDICTS.includes(key)),
    );
  return isDeepStrictEqual(verdictSettings(before), verdictSettings(now)) ? null : 'verdicts';
}

/** Resumes a waiting task at a person's request. It keeps its history, and gets fresh attempts and a fresh budget. */
export function retry(state: State, { guidance, policy, texts, fromOutsider = false, outdated }: Retry): State {
  if (state.status !== 'waiting') return state;
  const resumed: State = {
    ...newRound(requeue(outdated ? dropVerdicts(state) : state, guidance, texts)),
    pauses: 0,
    policy,
    // If `push_approval` changed, drop the approval: the old value may have approved a clean merge automatically.
    approved: policy.pushApproval === state.policy.pushApproval ? state.approved : { ...state.approved, tree: null },
    hasOutsiderText: state.hasOutsiderText || fromOutsider,
    guidance: guidance ? [...state.guidance, guidance] : state.guidance,
  };
  const cause = state.stop?.cause;
  const planned = cause === 'plan-approval' && guidance ? undo(resumed, 'plan') : resumed;
  if (outdated === 'work' || (policy.proofRequired && state.unproven !== null)) return repin(planned);
  if (cause === 'plan-approval') return planned;
  const guided = guidance ? followGuidance(state, resumed) : null;
  if (guided) return guided;
  // With no work to lose, the task restarts on the current head, which may contain a fix for what stopped it.
  return cause === 'subtask' || !hasWork(state) ? repin(resumed) : resumed;
}

/** Makes the stages that read images and links due again, if there is anything for them to read. */
function requeue(state: State, words: string | null, texts: readonly string[] = []): State {
  const written = [words ?? '', ...texts];
  return requeueLinks(requeueAttachments(state, written), written);
}

/** Makes a stage due again if the guidance could not otherwise take effect. */
function followGuidance(waiting: State, resumed: State): State | null {
  // The guidance may allow what the measurement froze, so the measurement is defined again.
  if (waiting.stop?.cause === 'blocked' && waiting.measurement && 'reproduce' in waiting.done) return unfreeze(resumed);
  // No remaining stage has a prompt that the guidance could reach, so the coder runs again with it.
  return waiting.candidate && isReadyToPush(waiting) ? codeFrom(resumed, waiting.candidate.change.tree) : null;
}

function hasWork({ kind, done, candidate, attempts }: State): boolean {
  return kind !== 'review' && ('reproduce' in done || candidate !== null || attempts.length > 0);
}

/** Makes `prepare` and the checks due again. A security veto stays on record. */
function dropVerdicts(state: State): State {
  const stripped = (candidate: Candidate | null): Candidate | null => {
    const security = objectionsTo(candidate).some(isVeto) && candidate?.verdicts.security;
    return candidate && { change: candidate.change, verdicts: security ? { security } : {}, evidence: null };
  };
  // Drop the guard's verdict on each earlier attempt, so that the attempt can no longer be published.
  const attempts = state.attempts.map((attempt) => {
    if (!attempt.candidate) return attempt;
    const { guard: _, ...verdicts } = attempt.candidate.verdicts;
    return { ...attempt, candidate: { ...attempt.candidate, verdicts } };
  });
  const candidates = {
    candidate: stripped(state.candidate),
    preRefactorCandidate: stripped(state.preRefactorCandidate),
    withoutTestersTests: null,
  };
  return undo({ ...state, ...candidates, attempts, publishing: false }, 'prepare');
}

function isReadyToPush(state: State): boolean {
  return state.publishing || (state.kind !== 'review' && gateSchema.options.every((gate) => isSettled(state, gate)));
}

/** Whether the task has asked something that a maintainer's plain reply answers. */
export function awaitsAnswer({ stop }: State): boolean {
  return stop?.cause === 'question' || stop?.cause === 'blocked';
}

/** Resumes a task with its reporter's answer. Unlike a retry, it gives no guidance, attempts or budget. */
export function takeReportersAnswer(state: State, text: string): State {
  if (state.stop?.cause !== 'question' || state.reporterAnswers.length >= MAX_REPORTER_ANSWERS) return state;
  const reporterAnswers = [...state.reporterAnswers, text];
  return { ...resume(requeue(state, text)), reporterAnswers, hasOutsiderText: true };
}

export function awaitsApproval({ stop }: State): boolean {
  return stop?.cause === 'plan-approval' || stop?.cause === 'push-approval';
}

export function approve(state: State): State {
  if (!awaitsApproval(state)) return state;
  const tree = state.stop?.cause === 'push-approval' ? (state.candidate?.change.tree ?? null) : null;
  return { ...resume(state), approved: { plan: true, tree } };
}

/** Records that someone with write access accepted the change without proof. */
export function accept(state: State, by: string): State {
  return state.candidate ? { ...state, accepted: { tree: state.candidate.change.tree, by } } : state;
}

/** Resumes a task whose wait is over. A subtask changes the base, so the work starts again on it. */
export function wake(state: State): State {
  if (state.stop?.cause === 'time' || state.stop?.cause === 'crowded') return resume(state);
  return state.stop?.cause === 'subtask' ? repin(newRound(state)) : state;
}

/** The candidate that passed the most checks, among those that are safe to push. */
export function bestCandidate(state: State): Candidate | null {
  const stopped = state.status === 'failed' || state.status === 'waiting';
  if (!stopped || state.kind === 'review' || !('fetch' in state.done)) return null;
  const ended = state.attempts.filter((attempt) => isUpToDate(state, attempt)).map(({ candidate }) => candidate);
  const candidates = [...ended, state.preRefactorCandidate, state.withoutTestersTests, state.candidate].filter(
    (candidate) => candidate !== null,
  );
  const judged = [...state.attempts.map(({ candidate }) => candidate), state.candidate];
  const vetoed = judged.filter((candidate) => objectionsTo(candidate).some(isVeto));
  const allowed = candidates.filter(({ change, verdicts }) => {
    // Once security has objected, a change that it has not cleared may have the same vulnerability.
    const cleared = vetoed.length === 0 || verdicts.security?.status === 'passed';
    return verdicts.guard?.status === 'passed' && cleared && !vetoed.some((bad) => bad?.change.tree === change.tree);
  });
  return allowed.toSorted((a, b) => checksPassed(a) - checksPassed(b)).at(-1) ?? null;
}

/**
 * Whether the attempt was built on the current commits. Publishing an older one would silently revert newer commits. An
 * update may merge again in each round, so only this round's attempts count.
 */
function isUpToDate(state: State, { start, round }: Attempt): boolean {
  return start === state.pins?.start && (state.kind !== 'update' || round === state.round);
}

function checksPassed({ verdicts }: Candidate): number {
  return Object.values(verdicts).filter(({ status }) => status === 'passed').length;
}

export function publish(state: State): State {
  const candidate = bestCandidate(state);
  if (!candidate) return state;
  // If the current candidate was vetoed, record it as an ended attempt, so that the veto is not forgotten.
  const objections = objectionsTo(state.candidate);
  const recorded = objections.some(isVeto) ? endAttempt(state, { type: 'objections', objections }, null) : state;
  const cleared = codeFrom(resume(recorded), state.attemptBaseTree);
  // The comment that the person answered showed only the current candidate's diff, so only that tree is approved.
  const { approved } = state.stop?.cause === 'push-approval' ? approve(state) : state;
  return markDone({ ...cleared, candidate, approved, publishing: true, rebases: 0 }, authorOf(state));
}
