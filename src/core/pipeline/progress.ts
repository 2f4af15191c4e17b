import type { Evidence, Verdict } from '../task/evidence.ts';
import { gateSchema, isCheck, isFollowUp, onlyAnswers, type Stage } from '../task/routes.ts';
import { lastAttempt, type State } from '../task/state.ts';
import type { CheckRunName, Conclusion, Progress, ProgressStep } from '../task/task.ts';
import { attemptNumber, attemptsAllowed } from './attempts.ts';
import { bestCandidate } from './commands.ts';
import { next, route } from './next.ts';
import { breaksBuild } from './verdicts.ts';

/** Summarises the state for a person: the steps, the attempt, and each check run's conclusion. */
export function summarise(state: State): Pick<Progress, 'steps' | 'attempt' | 'conclusions' | 'publishable'> {
  const shown = atLastAttempt(state);
  const routeStages = route({ ...shown, publishing: false }).flat();
  const stages = [...new Set([...routeStages, ...(state.deadlock ? next(state) : [])])];
  const checks: CheckRunName[] = [...gateSchema.options, ...(hasQualityCheck(state) ? ['quality' as const] : [])];
  const number = attemptNumber(shown);
  const conclude = (check: CheckRunName): Conclusion => {
    if (onlyAnswers(state.kind)) return 'skipped';
    return check === 'tester' && awaitsAcceptance(state) ? 'action_required' : conclusion(state, check);
  };
  return {
    steps: stages.map((stage) => step(shown, stage)),
    attempt: { number, of: Math.max(number, attemptsAllowed(state)) },
    conclusions: checks.map((check) => ({ check, conclusion: conclude(check) })),
    publishable: bestCandidate(state) !== null,
  };
}

/** A task that gave up is shown at its last attempt, not at the one that never began. */
function atLastAttempt(state: State): State {
  const last = lastAttempt(state);
  const gaveUp = state.status === 'failed' && state.stop?.cause !== 'refused';
  const tree = state.candidate?.change.tree;
  const publishesEarlierAttempt =
    state.publishing && state.attempts.some(({ candidate }) => candidate?.change.tree === tree);
  if (!last || !(gaveUp || publishesEarlierAttempt)) return state;
  return { ...state, attempts: state.attempts.slice(0, -1), candidate: state.candidate ?? last.candidate };
}

function hasQualityCheck({ candidate }: State): boolean {
  return (candidate?.verdicts.quality?.status ?? 'skipped') !== 'skipped';
}

function step(state: State, stage: Stage): ProgressStep {
  const isInBackground = stage === 'prepare' && state.isBaselineRunning && state.status === 'running';
  if (isInBackground || next(state).includes(stage)) return { stage, status: 'running', note: null };
  if (isCheck(stage)) return checkStep(stage, state.candidate?.verdicts[stage]);
  const done = state.done[stage];
  if (!done) return { stage, status: 'due', note: null };
  return { stage, status: done.skipped === null ? 'passed' : 'skipped', note: done.skipped };
}

function checkStep(stage: Stage, verdict: Verdict | undefined): ProgressStep {
  if (!verdict) return { stage, status: 'due', note: null };
  if (verdict.status === 'skipped') return { stage, status: 'skipped', note: verdict.summary };
  return {
    stage,
    status: verdict.status === 'passed' || verdict.status === 'dismissed' ? 'passed' : 'failed',
    note: null,
  };
}

/** `neutral` and `skipped` satisfy a required check, so a stage without a verdict gets neither. */
function conclusion({ candidate, status, kind }: State, check: CheckRunName): Conclusion {
  // The tester's check also reports the test run and the build.
  const verify = candidate?.verdicts.verify?.status;
  if (check === 'tester' && (verify === 'failed' || breaksBuild(candidate))) return 'failure';
  // In a review, it also reports whether a document opens.
  if (check === 'tester' && candidate?.verdicts.guard?.status === 'failed' && kind === 'review') return 'failure';
  const verdict = candidate?.verdicts[check];
  if (!verdict || (check === 'tester' && lacksTestRun(candidate, verdict))) {
    return status === 'cancelled' ? 'cancelled' : 'action_required';
  }
  switch (verdict.status) {
    case 'failed':
      return 'failure';
    case 'incomplete':
      return 'action_required';
    case 'skipped':
      return 'skipped';
    case 'dismissed':
      return 'neutral';
    case 'passed':
      return check === 'tester' && isWeak(candidate?.evidence) ? 'neutral' : 'success';
  }
}

/** A part of the suite is enough for the tester to object, and not for it to approve. */
function lacksTestRun(candidate: State['candidate'], { status }: Verdict): boolean {
  if (status === 'skipped') return false;
  return (
    candidate?.verdicts.verify?.status !== 'passed' || (candidate.provisional !== undefined && status !== 'failed')
  );
}

function isWeak(evidence: Evidence | null | undefined): boolean {
  const proof = evidence?.proof.status;
  return proof === 'unproven' || (proof !== 'proven' && evidence?.extent === 'none');
}

/**
 * Whether the tester's check only needs someone with write access to accept it. GitHub counts `neutral` as passing, so
 * an unproven change on Redgreen's own pull request does not get that conclusion automatically.
 */
export function awaitsAcceptance(state: State): boolean {
  const { kind, parentKind, candidate, accepted } = state;
  const isOwnPull = parentKind !== null || !isFollowUp(kind);
  const isUnproven = candidate?.evidence?.proof.status === 'unproven' && conclusion(state, 'tester') === 'neutral';
  return isOwnPull && isUnproven && accepted?.tree !== candidate.change.tree;
}
