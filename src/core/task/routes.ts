// Every kind of task and every stage, as data. All other lists of kinds and stages are derived from this file.
import { z } from 'zod';
import type { MeasuredKind } from './measurements/index.ts';

/** When a step is part of a route. `pipeline/next.ts` evaluates these against a task's state. */
export type Condition =
  | 'has-links'
  | 'has-attachments'
  | 'needs-triage'
  | 'wants-answer'
  | 'selected'
  | 'not-turned-off'
  | 'setup-requested'
  | 'baseline-not-running'
  | 'whole-suite-put-off'
  | 'plan-needs-approval'
  | 'plan-selected-or-needs-approval'
  | 'last-attempt-failed'
  | 'last-attempt-has-trace'
  | 'last-attempt-has-values'
  | 'late-attempt'
  | 'about-code'
  | 'about-document'
  | 'edits-code'
  | 'renders-document'
  | 'needs-tests'
  | 'needs-no-tests';

interface StageTraits {
  /** If the stage fails or keeps erroring, it is shown as skipped and the task goes on. */
  readonly optional?: true;
  /** Settings can choose the stage's model by its name, or by the name that is given here. */
  readonly usesModel?: true | string;
  /** The stage runs only when `agent.yml` or triage selects it. This tells triage when to. */
  readonly selectWhen?: string;
  /** The stage runs unless `agent.yml` turns it off. */
  readonly isOnByDefault?: true;
  /** Status comments leave the stage out. */
  readonly hidden?: true;
}

export interface RouteStep<S extends string = string> {
  /** These stages run in parallel. */
  readonly stages: readonly (StageTraits & { readonly name: S })[];
  /** All of them must hold. */
  readonly conditions: readonly Condition[];
}

export interface RouteSpec {
  /** Tells triage when to choose this kind. Null for a kind that only a request on a pull request starts. */
  readonly chooseWhen: string | null;
  readonly steps: readonly RouteStep[];
  /** What verification must show. A follow-up on Redgreen's own pull request needs what its first task needed. */
  readonly evidence:
    | 'red-to-green'
    | 'measured'
    | 'same-tests-pass'
    | 'new-tests-pass'
    | 'nothing-broken'
    | 'opens'
    | null;
  readonly allowedFiles: 'any' | 'tests' | 'documentation';
  readonly pushes: boolean;
  /** The task adds behaviour, so its failing test may import something that does not exist yet. */
  readonly addsBehaviour?: true;
  /** What `reproduce` writes may be the whole change. */
  readonly mayNeedNoCoder?: true;
  /** The work is many small corrections, so an attempt that fails its runs is still built on. */
  readonly isCumulative?: true;
  /** The `{type}` of a commit template. */
  readonly commitType: string;
  /** The file in `stages/code/goals/` that tells the coder what "done" means. Null when frozen tests define it. */
  readonly goal: string | null;
}

function stage<const S extends string>(name: S, traits: StageTraits = {}): RouteStep<S> {
  return { stages: [{ name, ...traits }], conditions: [] };
}

function together<Steps extends readonly RouteStep[]>(...steps: Steps): Steps[number] {
  return { stages: steps.flatMap(({ stages }) => stages), conditions: [] };
}

function when<Steps extends readonly RouteStep[]>(condition: Condition, ...steps: Steps): Steps[number][] {
  return steps.map((step) => ({ ...step, conditions: [condition, ...step.conditions] }));
}

const USES_MODEL = { usesModel: true } as const;
const OPTIONAL_MODEL = { usesModel: true, optional: true } as const;

/** Every task starts with these, whatever its kind. */
export const OPENING = [
  stage('fetch', { hidden: true }),
  ...when('has-links', stage('links', { optional: true, hidden: true })),
  ...when('has-attachments', stage('vision', OPTIONAL_MODEL)),
  ...when('needs-triage', stage('triage', USES_MODEL)),
];

const RECALL = stage('recall', { optional: true, hidden: true, usesModel: 'learn' });
const LOCATE = stage('locate', { optional: true });
/** `prepare` runs first. If the tests cannot run, it requests `setup`, and runs again after it. */
const PREPARE = [
  ...when('setup-requested', stage('setup', { ...OPTIONAL_MODEL, isOnByDefault: true })),
  ...when('baseline-not-running', stage('prepare')),
];
/** If `prepare` left a slow suite running on the base commit, it waits for the results while the model writes its test. */
const REPRODUCE = together(stage('prepare'), stage('reproduce', USES_MODEL));
const PLAN = stage('plan', { ...OPTIONAL_MODEL, selectWhen: 'several files must change in step.' });
const CODE = stage('code', USES_MODEL);
const GUARD = stage('guard');
const VERIFY = stage('verify');
const [REVIEWER, SECURITY] = [stage('reviewer', USES_MODEL), stage('security', USES_MODEL)];
const TESTER = stage('tester', USES_MODEL);
const QUALITY = when('not-turned-off', stage('quality', { isOnByDefault: true }));

const SET_UP = [RECALL, LOCATE, ...PREPARE];
const INVESTIGATE = [
  ...when('selected', stage('research', { ...OPTIONAL_MODEL, selectWhen: 'it is unclear where or why it happens.' })),
  ...when('plan-selected-or-needs-approval', PLAN),
];
const ATTEMPT = [
  ...when('last-attempt-has-trace', LOCATE),
  ...when('last-attempt-has-values', stage('debug', OPTIONAL_MODEL)),
  ...when('last-attempt-failed', stage('reflect', OPTIONAL_MODEL)),
  ...when('last-attempt-has-trace', ...when('late-attempt', stage('search', OPTIONAL_MODEL))),
  CODE,
  GUARD,
  VERIFY,
];
const CLEAN_UP = when(
  'selected',
  stage('refactor', { ...OPTIONAL_MODEL, selectWhen: 'the change is likely to need tidying afterwards.' }),
);
/** `verify` runs only a part of a slow suite. The whole of it runs here, on the tree that is about to be pushed. */
export const DELIVERY = [
  ...when('whole-suite-put-off', stage('suite')),
  stage('commit', { hidden: true }),
  stage('deliver'),
];
/** The tester goes first, since the tests that it adds are a part of what the others judge. */
const FINISH = [...QUALITY, TESTER, together(REVIEWER, SECURITY), ...DELIVERY];
const CHECK = [
  ...when('needs-tests', ...PREPARE, VERIFY, ...QUALITY, together(REVIEWER, TESTER, SECURITY)),
  ...when('needs-no-tests', together(REVIEWER, SECURITY)),
];
const WRITE_DOCUMENT = [
  ...when('renders-document', stage('document', USES_MODEL)),
  ...when('edits-code', CODE),
  GUARD,
  ...CHECK,
  ...DELIVERY,
];
const REVISE = [...when('about-code', ...PREPARE, ...ATTEMPT, ...FINISH), ...when('about-document', ...WRITE_DOCUMENT)];
const TEST_FIRST = [...SET_UP, ...INVESTIGATE, REPRODUCE, ...ATTEMPT, ...CLEAN_UP, ...FINISH];
const EDIT_ONLY = [...SET_UP, ...when('plan-needs-approval', PLAN), ...ATTEMPT, ...FINISH];

/** These run outside any route, when the coder and a gate or a frozen test disagree. */
const ARBITRATION = [stage('arbiter', USES_MODEL), stage('subtask', { hidden: true })];

const COMMON = { evidence: 'red-to-green', allowedFiles: 'any', pushes: true, commitType: 'fix', goal: null } as const;

const MEASURED = { ...COMMON, steps: TEST_FIRST, evidence: 'measured' } as const;

export const ROUTES = {
  fix: { ...COMMON, chooseWhen: 'something behaves wrongly. It starts with a failing test.', steps: TEST_FIRST },
  feature: {
    ...COMMON,
    chooseWhen: 'new behaviour. It starts with a failing test.',
    steps: TEST_FIRST,
    addsBehaviour: true,
    commitType: 'feat',
  },
  check: {
    ...MEASURED,
    chooseWhen: "the repository's own lint, type check or build fails, or a stricter setting of one is wanted.",
    isCumulative: true,
    goal: 'check',
  },
  upgrade: {
    ...MEASURED,
    chooseWhen: 'a dependency must move to a newer version, also for a security advisory.',
    mayNeedNoCoder: true,
    isCumulative: true,
    commitType: 'build',
    goal: 'upgrade',
  },
  flaky: { ...MEASURED, chooseWhen: 'a test fails only now and then.', goal: 'flaky' },
  speed: { ...MEASURED, chooseWhen: 'code gives the right result too slowly.', commitType: 'perf', goal: 'speed' },
  refactor: {
    ...COMMON,
    chooseWhen: 'the code changes and its behaviour does not.',
    steps: [...SET_UP, ...INVESTIGATE, ...ATTEMPT, ...FINISH],
    evidence: 'same-tests-pass',
    commitType: 'refactor',
    goal: 'refactor',
  },
  tests: {
    ...COMMON,
    chooseWhen: 'only test files change.',
    steps: EDIT_ONLY,
    evidence: 'new-tests-pass',
    allowedFiles: 'tests',
    commitType: 'test',
    goal: 'tests',
  },
  docs: {
    ...COMMON,
    chooseWhen: 'only documentation files change, not comments in code.',
    steps: EDIT_ONLY,
    evidence: 'nothing-broken',
    allowedFiles: 'documentation',
    commitType: 'docs',
    goal: 'docs',
  },
  document: {
    ...COMMON,
    chooseWhen: 'a Word, Excel or PowerPoint file is wanted, and no code.',
    steps: [RECALL, ...when('plan-needs-approval', PLAN), ...WRITE_DOCUMENT],
    evidence: 'opens',
    commitType: 'docs',
    // The coder is called only for a merge conflict outside the document.
    goal: 'update',
  },
  question: {
    ...COMMON,
    chooseWhen: 'an answer is wanted, and no change.',
    steps: when('wants-answer', RECALL, LOCATE, stage('answer', USES_MODEL)),
    evidence: null,
    pushes: false,
  },
  review: { ...COMMON, chooseWhen: null, steps: [...when('about-document', GUARD), ...CHECK], pushes: false },
  revise: { ...COMMON, chooseWhen: null, steps: [RECALL, ...REVISE], goal: 'revise' },
  update: { ...COMMON, chooseWhen: null, steps: [stage('merge'), ...REVISE], commitType: 'chore', goal: 'update' },
} satisfies Record<string, RouteSpec>;

const STEPS = [
  ...OPENING,
  ...Object.values(ROUTES).flatMap<(typeof ROUTES)[Kind]['steps'][number]>(({ steps }) => steps),
  ...ARBITRATION,
];

export type Kind = keyof typeof ROUTES;
export type Stage = (typeof STEPS)[number]['stages'][number]['name'];

const TRAITS = new Map<Stage, StageTraits>(
  STEPS.flatMap(({ stages }: RouteStep<Stage>) => stages.map(({ name, ...traits }) => [name, traits] as const)),
);

export function traitsOf(name: Stage): StageTraits {
  return TRAITS.get(name) ?? {};
}

/** A task that triage has not classified yet is treated as a fix. */
export function routeOf(kind: Kind | null): RouteSpec {
  return ROUTES[kind ?? 'fix'];
}

/** Whether the kind works on a pull request that is already open. */
export function isFollowUp(kind: Kind | null): boolean {
  return routeOf(kind).chooseWhen === null;
}

/** Whether the task only answers in words, and so needs no branch, pull request or checks. */
export function onlyAnswers(kind: Kind | null): boolean {
  return routeOf(kind).evidence === null;
}

/** Whether the task writes and freezes a failing test before it changes the code. */
export function reproducesFirst(kind: Kind | null): boolean {
  return startsFromRed(kind) && !isMeasured(kind);
}

/** Whether the task freezes a measurement in place of a test. */
export function isMeasured(kind: Kind | null): kind is MeasuredKind {
  return routeOf(kind).evidence === 'measured';
}

/** Whether the task first shows the problem on the base commit, by a test or a measurement. */
export function startsFromRed(kind: Kind | null): boolean {
  return routeOf(kind).steps.some(({ stages }) => stages.some(({ name }) => name === 'reproduce'));
}

export const kindSchema = z.enum(Object.keys(ROUTES) as Kind[]);
/** The kinds that triage chooses among. */
export const issueKindSchema = z.enum(kindSchema.options.filter((kind) => !isFollowUp(kind)));

export type IssueKind = z.infer<typeof issueKindSchema>;
/** The kinds that `reproduce` may correct triage's to. A feature's test may invent names, so a bug cannot become one. */
export const otherKindSchema = z.enum(
  issueKindSchema.options.filter((kind) => startsFromRed(kind) && !routeOf(kind).addsBehaviour),
);
export const stageSchema = z.enum([...TRAITS.keys()]);
/** The stages that `agent.yml` may turn on or off. */
export const selectableStageSchema = z.enum(
  stageSchema.options.filter((name) => traitsOf(name).selectWhen ?? traitsOf(name).isOnByDefault),
);

/** The name under which settings choose a stage's model. */
export function modelNameOf(name: Stage): string {
  const { usesModel } = traitsOf(name);
  return typeof usesModel === 'string' ? usesModel : name;
}

export const MODEL_STAGES = stageSchema.options.filter((name) => traitsOf(name).usesModel).map(modelNameOf);

export const gateSchema = z.enum(['reviewer', 'tester', 'security']);

/** The stages that judge a tree. A verdict holds for that tree alone. */
export const checkSchema = z.enum(['guard', 'verify', 'quality', ...gateSchema.options, 'suite']);
export type Check = z.infer<typeof checkSchema>;

export function isCheck(name: Stage): name is Check {
  return checkSchema.options.some((check) => check === name);
}
