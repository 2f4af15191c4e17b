import { z } from 'zod';
import { attachmentSchema } from './attachment.ts';
import { type Change, changeSchema, commitSchema, deliverySchema, type Pins, pinsSchema } from './change.ts';
import { officeFormatOf, readBackSchema } from './document.ts';
import {
  type Challenge,
  challengeSchema,
  type Evidence,
  evidenceSchema,
  failureSchema,
  findingSchema,
  frozenTestsSchema,
  verdictSchema,
} from './evidence.ts';
import { linkSchema } from './link.ts';
import { measurementSchema } from './measurements/index.ts';
import { notesSchema, rulingSchema, triageSchema } from './notes.ts';
import {
  checkSchema,
  type IssueKind,
  kindSchema,
  onlyAnswers,
  otherKindSchema,
  type RouteSpec,
  routeOf,
  selectableStageSchema,
  stageSchema,
} from './routes.ts';
import { reviewModeSchema } from './settings.ts';
import { stopSchema } from './stop.ts';

/** The settings that the pipeline reads. They are saved with the task, so its next step follows from its state alone. */
const policySchema = z.object({
  attempts: z.number(),
  proofRequired: z.boolean(),
  reviewMode: reviewModeSchema,
  stages: z.partialRecord(selectableStageSchema, z.union([z.boolean(), z.literal('auto')])),
  planApproval: z.boolean(),
  /** The request itself asked to see the plan first, so no setting lifts `planApproval`. */
  planFirst: z.boolean().default(false),
  pushApproval: z.enum(['never', 'outsiders', 'always']),
  hasFallback: z.boolean(),
  hasEscalation: z.boolean(),
});
export type Policy = z.infer<typeof policySchema>;

/** A change with its verdicts and evidence. */
const candidateSchema = z.object({
  change: changeSchema,
  verdicts: z.partialRecord(checkSchema, verdictSchema),
  evidence: evidenceSchema.nullable(),
  /** What `verify` saw in a part of a slow suite. It is no evidence until the `suite` stage has run the whole. */
  provisional: evidenceSchema.optional(),
  /** What the guard read back from the Office files. Set only in a document task, once the guard has passed. */
  readBack: readBackSchema.optional(),
});
export type Candidate = z.infer<typeof candidateSchema>;

const objectionSchema = z.object({ check: checkSchema, finding: findingSchema });
export type Objection = z.infer<typeof objectionSchema>;

/** What ended an attempt. */
const attemptFailureSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('failure'), failure: failureSchema }),
  z.object({ type: z.literal('objections'), objections: z.array(objectionSchema) }),
  /** The coder claims that a frozen test, or one of the tester's, is wrong. */
  z.object({ type: z.literal('dispute'), reason: z.string() }),
  /** The frozen tests went from red to green, and that proves nothing. They are written again. */
  z.object({ type: z.literal('weak-test'), reason: z.string() }),
]);
export type AttemptFailure = z.infer<typeof attemptFailureSchema>;

const attemptSchema = z.object({
  round: z.number(),
  /** The commit that it built on. */
  start: z.string().nullable(),
  candidate: candidateSchema.nullable(),
  cause: attemptFailureSchema,
  escalated: z.boolean(),
  reflection: z.string().nullable(),
  /** The arbiter's ruling, if it was asked about this failure. */
  ruling: rulingSchema.nullable(),
});
export type Attempt = z.infer<typeof attemptSchema>;

export const statusSchema = z.enum(['queued', 'running', 'waiting', 'succeeded', 'failed', 'cancelled']);
export type Status = z.infer<typeof statusSchema>;

export const stateSchema = z.object({
  version: z.literal(2),
  status: statusSchema,
  stop: stopSchema.nullable(),
  /** How often the task has waited or ended. Each stop is announced once. */
  stops: z.number(),
  /** Goes up when a person resumes the task. Attempts, rulings and the budget are counted per round. */
  round: z.number(),
  policy: policySchema,
  guidance: z.array(z.string()),
  /** What the issue's author, who is no maintainer, answered to the task's questions. */
  reporterAnswers: z.array(z.string()).default([]),
  attachments: z.array(attachmentSchema).default([]),
  links: z.array(linkSchema).default([]),
  /** Text of someone without write access has reached the model, from the brief, a link or a search. It is never unset. */
  hasOutsiderText: z.boolean().default(false),

  /** Null until triage has named it. */
  kind: kindSchema.nullable(),
  /** The kind of the task that opened the pull request being followed up. Null if Redgreen did not open it. */
  parentKind: kindSchema.nullable(),
  /** A mention started this question task, so triage first decides whether an answer is wanted at all. */
  isMention: z.boolean().default(false),
  triage: triageSchema.nullable(),
  /** The kinds that the task had until a run showed them to be wrong, oldest first. */
  corrections: z.array(z.object({ from: kindSchema, reason: z.string() })).default([]),
  /** Stages that need not run again, each with its reason if it was skipped. Checks have verdicts instead. */
  done: z.partialRecord(stageSchema, z.object({ skipped: z.string().nullable() })),
  /** How often in a row each stage has errored. */
  errors: z.partialRecord(stageSchema, z.number()),
  /** How often in a row the task has waited out a rate limit. */
  pauses: z.number(),
  notes: notesSchema,

  pins: pinsSchema.nullable(),
  /** The base commit's suite takes longer than `limits.slow_suite_seconds`. */
  isSuiteSlow: z.boolean().default(false),
  /** `prepare` has left that suite running, and has yet to judge its results. */
  isBaselineRunning: z.boolean().default(false),
  frozen: frozenTestsSchema.nullable(),
  /** Takes the place of `frozen` on a route whose evidence is `measured`. */
  measurement: measurementSchema.nullable().default(null),
  /** Why there is no failing test or measurement, on a route that calls for one. */
  unproven: z.string().nullable(),
  /** The tree that an attempt starts from when no earlier change is worth keeping. */
  resetTree: z.string().nullable(),
  /** The tree that the current attempt starts from. */
  attemptBaseTree: z.string().nullable(),
  /** Files that a merge left with conflict markers in `resetTree`. */
  conflicts: z.array(z.string()),
  /** How often the change was rebased onto a head that had moved. */
  rebases: z.number(),
  /** How often the branch moved between the commit and its push, since the task last waited. */
  lostRaces: z.number().default(0),

  candidate: candidateSchema.nullable(),
  /** The passing candidate to go back to if its refactored form fails. */
  preRefactorCandidate: candidateSchema.nullable(),
  /** The passing candidate to go back to if it fails a check once the tester's tests are added to it. */
  withoutTestersTests: candidateSchema.nullable().default(null),
  /** Oldest first. */
  challenges: z.array(challengeSchema).default([]),
  /** A failed attempt that the arbiter must rule on, with the ruling once there is one. */
  deadlock: z.object({ cause: attemptFailureSchema, ruling: rulingSchema.nullable() }).nullable(),
  /** How often the arbiter has ruled in this round. */
  rulings: z.number().default(0),
  /** The attempts that have ended, oldest first. */
  attempts: z.array(attemptSchema),

  approved: z.object({ plan: z.boolean(), tree: z.string().nullable() }),
  /** The tree that a writer accepted without proof. */
  accepted: z.object({ tree: z.string(), by: z.string() }).nullable().default(null),
  /** A person asked for the candidate to be published as it is. */
  publishing: z.boolean(),
  commit: commitSchema.nullable(),
  delivery: deliverySchema.nullable(),
  answer: z.string().nullable(),
});
export type State = z.infer<typeof stateSchema>;

export function hasEnded(status: Status): boolean {
  return !isActive(status) && status !== 'waiting';
}

export function isActive(status: Status): boolean {
  return status === 'queued' || status === 'running';
}

/** What the task's mention asks for. Null until triage has decided, and in any other task. */
export function mentionAsksFor({ isMention, triage }: State): 'answer' | 'change' | 'command' | 'nothing' | null {
  if (!isMention || !triage) return null;
  return triage.noWork ?? (onlyAnswers(triage.kind) ? 'answer' : 'change');
}

export function pinsOf({ pins }: Pick<State, 'pins'>): Pins {
  if (!pins) throw new Error('A stage ran before the commits were pinned.');
  return pins;
}

export function changeOf({ candidate }: State): Change {
  if (!candidate) throw new Error('A stage ran before there was a change.');
  return candidate.change;
}

/** What the tests have shown so far. Only later stages may be told this: people are shown `evidence` alone. */
export function evidenceSoFar(candidate: Candidate | null): Evidence | null {
  return candidate?.evidence ?? candidate?.provisional ?? null;
}

/** The tree that the current attempt starts from. */
export function startingTree(state: State): string {
  return state.attemptBaseTree ?? pinsOf(state).startTree;
}

/** The last attempt's change, if the current attempt builds on it. */
export function keptChange(state: State): Change | null {
  const change = lastAttempt(state)?.candidate?.change;
  return change?.tree === state.attemptBaseTree ? change : null;
}

export function lastAttempt(state: State): Attempt | undefined {
  return state.attempts.at(-1);
}

/** The tester's tests that each further change must pass. */
export function standingChallenges({ challenges }: Pick<State, 'challenges'>): Challenge[] {
  return challenges.filter(({ isOverruled }) => !isOverruled);
}

/** Whether `reproduce` has frozen tests or a measurement. */
export function hasFrozen({ frozen, measurement }: State): boolean {
  return frozen !== null || measurement !== null;
}

/** Whether the task repairs an upgrade that a bot has made, and that its starting tree therefore holds. */
export function repairsUpdate({ kind, pins }: Pick<State, 'kind' | 'pins'>): boolean {
  return kind === 'upgrade' && pins !== null && pins.start !== pins.base;
}

/** The kinds that a run may still show the task to be. None is taken twice, so the corrections end. */
export function otherKinds({ kind, corrections }: State): IssueKind[] {
  const taken = [kind, ...corrections.map(({ from }) => from)];
  return otherKindSchema.options.filter((other) => !taken.includes(other));
}

/** The evidence that the task's change needs. A follow-up needs what the pull request's first task needed. */
export function requiredEvidence({ kind, parentKind }: State): RouteSpec['evidence'] {
  return routeOf(parentKind ?? kind).evidence;
}

/** Whether the task makes a document, or follows up a pull request that was opened for one. */
export function isAboutDocument({ kind, parentKind }: Pick<State, 'kind' | 'parentKind'>): boolean {
  return [kind, parentKind].some((each) => routeOf(each).evidence === 'opens');
}

/** The stage that makes the change. Any conflict other than in a single Office file needs the coder. */
export function authorOf(state: State): 'code' | 'document' {
  const mayRender = state.conflicts.length <= 1 && state.conflicts.every(officeFormatOf);
  return isAboutDocument(state) && mayRender ? 'document' : 'code';
}

/** Whether tests must run. A document task needs them only if the guard saw that its pull request also changes code. */
export function needsTests(state: State): boolean {
  return !isAboutDocument(state) || state.candidate?.readBack?.isAlone === false;
}
