import { isUntried } from '../task/attachment.ts';
import { type Condition, DELIVERY, isCheck, OPENING, ROUTES, type RouteStep, type Stage } from '../task/routes.ts';
import { authorOf, isAboutDocument, lastAttempt, mentionAsksFor, needsTests, type State } from '../task/state.ts';
import { attemptNumber } from './attempts.ts';

/** The stages to run now: the first on the route that are not settled. Empty unless the task is running. */
export function next(state: State): Stage[] {
  if (state.status !== 'running') return [];
  if (state.deadlock) return [state.deadlock.ruling ? 'subtask' : 'arbiter'];
  const isDue = (stage: Stage): boolean => !isSettled(state, stage);
  const group = route(state).find((stages) => stages.some(isDue));
  return group?.filter(isDue) ?? [];
}

/** The task's route as far as it is known, in groups of stages that run in parallel. */
export function route(state: State): Stage[][] {
  const steps = state.kind === null ? [] : state.publishing ? DELIVERY : ROUTES[state.kind].steps;
  return [...OPENING, ...steps]
    .map(({ stages, conditions }: RouteStep<Stage>) =>
      stages.map(({ name }) => name).filter((name) => conditions.every((each) => CONDITIONS[each](state, name))),
    )
    .filter((group) => group.length > 0);
}

/** Whether the task is expected to come to `prepare` with the commits that it has pinned now. */
export function willPrepare(state: State): boolean {
  const due = route({ ...state, kind: state.kind ?? 'fix' })
    .flat()
    .filter((stage) => !isSettled(state, stage));
  return due.includes('prepare') && !due.some((stage) => stage === 'fetch' || stage === 'merge');
}

const CONDITIONS: Record<Condition, (state: State, stage: Stage) => boolean> = {
  'has-links': (state, stage) => stage in state.done || state.links.some(({ parts }) => parts === null),
  'has-attachments': (state, stage) => stage in state.done || state.attachments.some(isUntried),
  'needs-triage': (state) => state.kind === null || state.isMention || state.triage !== null,
  'wants-answer': (state) => !state.isMention || mentionAsksFor(state) === 'answer',
  selected: isSelected,
  'not-turned-off': (state, stage) => state.policy.stages[stage] !== false,
  'setup-requested': (state) => Boolean(state.notes.setupRequest),
  'baseline-not-running': (state) => !state.isBaselineRunning,
  'whole-suite-put-off': ({ candidate }) => Boolean(candidate?.provisional ?? candidate?.verdicts.suite),
  'plan-needs-approval': (state) => state.policy.planApproval,
  'plan-selected-or-needs-approval': (state, stage) => state.policy.planApproval || isSelected(state, stage),
  'last-attempt-failed': (state) => ['failure', 'objections'].includes(lastAttempt(state)?.cause.type ?? ''),
  'last-attempt-has-trace': (state) => lastFailureType(state) !== undefined && lastFailureType(state) !== 'patch',
  'last-attempt-has-values': (state) => lastFailureType(state) === 'assertion' || lastFailureType(state) === 'runtime',
  'late-attempt': (state) => attemptNumber(state) >= (state.triage?.difficulty === 'hard' ? 2 : 3),
  'about-code': (state) => !isAboutDocument(state),
  'about-document': isAboutDocument,
  'edits-code': (state) => authorOf(state) === 'code',
  'renders-document': (state) => authorOf(state) === 'document',
  'needs-tests': needsTests,
  'needs-no-tests': (state) => !needsTests(state),
};

function isSelected({ policy, triage, notes }: State, stage: Stage): boolean {
  const setting = policy.stages[stage] ?? 'auto';
  return setting === 'auto' ? [...(triage?.stages ?? []), ...notes.requestedStages].includes(stage) : setting;
}

function lastFailureType(state: State): string | undefined {
  const cause = lastAttempt(state)?.cause;
  return cause?.type === 'failure' ? cause.failure.type : undefined;
}

export function isSettled(state: State, stage: Stage): boolean {
  if (!isCheck(stage)) return stage in state.done;
  const { candidate } = state;
  return candidate !== null && candidate.verdicts[stage]?.tree === candidate.change.tree;
}
