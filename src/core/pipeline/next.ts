import { isUntried } from '../task/attachment.ts';
import { type ExtraStage, isCheck, type Kind, type Stage } from '../task/stage.ts';
import type { State } from '../task/state.ts';
import { attemptNumber, lastAttempt } from './attempts.ts';
import { authorOf, isAboutDocument, needsTests } from './documents.ts';

/** Stages that run side by side. */
type Leg = readonly Stage[];

const GATES: Leg = ['reviewer', 'tester', 'security'];

/** The stages to run now: the first on the route that are not settled. Empty unless the task is running. */
export function next(state: State): Stage[] {
  if (state.status !== 'running') return [];
  if (state.deadlock) return [state.deadlock.ruling ? 'subtask' : 'arbiter'];
  const isDue = (stage: Stage): boolean => !isSettled(state, stage);
  const leg = route(state).find((stages) => stages.some(isDue));
  return leg?.filter(isDue) ?? [];
}

/** Every leg of the task's way, as far as it is known. */
export function route(state: State): Leg[] {
  const way = state.kind === null ? ['triage' as const] : state.publishing ? DELIVERY : ROUTES[state.kind](state);
  const vision: Stage[] = 'vision' in state.done || state.attachments.some(isUntried) ? ['vision'] : [];
  const opening: Stage[] = ['fetch', ...vision, ...(state.triage && state.kind ? ['triage' as const] : [])];
  return [...opening, ...way].map((leg) => (typeof leg === 'string' ? [leg] : leg));
}

type Way = readonly (Stage | Leg)[];

const DELIVERY: Way = ['commit', 'deliver'];

const ROUTES: Record<Kind, (state: State) => Way> = {
  fix: (state) => ['recall', 'locate', 'prepare', ...study(state), 'reproduce', ...loop(state)],
  feature: (state) => ROUTES.fix(state),
  refactor: (state) => ['recall', 'locate', 'prepare', ...study(state), ...loop(state)],
  tests: (state) => ['recall', 'locate', 'prepare', ...planIfAsked(state), ...loop(state)],
  docs: (state) => ['recall', 'locate', 'prepare', ...planIfAsked(state), ...loop(state)],
  document: (state) => ['recall', ...planIfAsked(state), ...documentLoop(state)],
  question: () => ['recall', 'locate', 'answer'],
  review: (state) => [...(isAboutDocument(state) ? ['guard' as const] : []), ...judgement(state)],
  revise: (state) => ['recall', ...followUp(state)],
  update: (state) => ['merge', ...followUp(state)],
};

function study(state: State): Way {
  return [...extra(state, 'research'), ...(state.policy.planApproval ? ['plan' as const] : extra(state, 'plan'))];
}

function planIfAsked(state: State): Way {
  return state.policy.planApproval ? ['plan'] : [];
}

function loop(state: State): Way {
  const tidy = state.kind === 'fix' || state.kind === 'feature' ? extra(state, 'refactor') : [];
  return [...recovery(state), 'code', 'guard', 'verify', ...tidy, ...extra(state, 'quality'), GATES, ...DELIVERY];
}

function followUp(state: State): Way {
  return isAboutDocument(state) ? documentLoop(state) : ['prepare', ...loop(state)];
}

function documentLoop(state: State): Way {
  return [authorOf(state), 'guard', ...judgement(state), ...DELIVERY];
}

function judgement(state: State): Way {
  return needsTests(state) ? ['prepare', 'verify', GATES] : [['reviewer', 'security']];
}

/** What is looked into between a setback and the next attempt. */
function recovery(state: State): Way {
  const cause = lastAttempt(state)?.cause;
  if (!cause || cause.type === 'dispute') return [];
  if (cause.type === 'objections' || cause.failure.type === 'patch') return ['reflect'];
  const hasValues = cause.failure.type === 'assertion' || cause.failure.type === 'runtime';
  const searchFrom = state.triage?.difficulty === 'hard' ? 2 : 3;
  return [
    'locate',
    ...(hasValues ? ['debug' as const] : []),
    'reflect',
    ...(attemptNumber(state) >= searchFrom ? ['search' as const] : []),
  ];
}

function extra(state: State, stage: ExtraStage): Way {
  const setting = state.policy.stages[stage];
  const isAskedFor = [state.triage, state.notes.recall?.specialist].some((asker) => asker?.stages.includes(stage));
  return setting === true || (setting === 'auto' && isAskedFor) ? [stage] : [];
}

export function isSettled(state: State, stage: Stage): boolean {
  if (!isCheck(stage)) return stage in state.done;
  const { candidate } = state;
  return candidate !== null && candidate.verdicts[stage]?.tree === candidate.change.tree;
}
