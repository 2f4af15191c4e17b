import { z } from 'zod';
import { issueKindSchema } from '../../core/task/routes.ts';
import { assignedSpecialistSchema } from '../learning/recall-types.ts';

/** A page of instructions, and the tasks that it is for. */
export const pageSchema = assignedSpecialistSchema.extend({
  /** Any one trigger is enough. A page with none is for every task of its kinds. */
  words: z.array(z.string()),
  labels: z.array(z.string()),
  paths: z.array(z.string()),
  /** An empty list means every kind that changes code. */
  kinds: z.array(issueKindSchema),
});
export type Page = z.infer<typeof pageSchema>;

/**
 * A grown specialist, one that a model drafted, is a `candidate` until it passes its backtest, and then goes on
 * `trial`. Only an `active` specialist is assigned to every task that it matches.
 */
const specialistStatusSchema = z.enum(['candidate', 'trial', 'active', 'inconclusive', 'archived']);
export type SpecialistStatus = z.infer<typeof specialistStatusSchema>;

/** What is stored about a specialist in one repository. */
export const specialistSchema = z.object({
  name: z.string(),
  status: specialistStatusSchema,
  /** What set the status. `record` is its track record, and `writer` is a maintainer. */
  decidedBy: z.enum(['draft', 'backtest', 'trial', 'record', 'writer']),
  since: z.iso.datetime(),
  /** Null if the page is a file, or if the model declined to draft one. */
  page: pageSchema.nullable(),
  /** The ids of the tasks that it was drafted from, and of the similar tasks that were held out for its backtest. */
  draftedFrom: z.array(z.string()),
  heldOut: z.array(z.string()),
});
export type Specialist = z.infer<typeof specialistSchema>;

/** One live task in a trial. */
export interface Observation {
  readonly hadCandidate: boolean;
  readonly isMerged: boolean;
}

/** One past task, replayed with and without a candidate. Null until that run has been judged. */
export interface BacktestCase {
  readonly taskId: string;
  readonly solvedWith: boolean | null;
  readonly solvedWithout: boolean | null;
  /** False if no run can be judged, for example because the task's fix has no usable tests. */
  readonly isUsable: boolean;
}

/** How far a task has come towards a merge. */
export interface TaskRecord {
  readonly startedAt: Date;
  readonly hasEnded: boolean;
  readonly pull: number | null;
  /** Both are null until the pull request is merged or closed. */
  readonly outcome: string | null;
  readonly closedAt: Date | null;
}

/** The result of one task that had a specialist. */
export interface TaskResult {
  readonly isMerged: boolean;
  readonly minutes: number;
  /** Null when some call's price is not known. */
  readonly usd: number | null;
}

export type Age = 'new' | 'mature' | 'declining';

/** A specialist as it is shown to maintainers. */
export interface Profile {
  readonly page: Page;
  readonly origin: 'repository' | 'grown' | 'built-in';
  readonly status: SpecialistStatus;
  readonly decidedBy: Specialist['decidedBy'] | null;
  readonly age: Age;
  readonly jobs: readonly TaskResult[];
  /** The cases that were judged both with and without it. */
  readonly backtest: readonly BacktestCase[];
  readonly trial: readonly Observation[];
}
