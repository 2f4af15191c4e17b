import { z } from 'zod';
import { issueKindSchema } from '../../core/task/routes.ts';
import { assignedSpecialistSchema } from '../learning/recall-types.ts';

/** A page of instructions, and the tasks that it is for. */
export const pageSchema = assignedSpecialistSchema.extend({
  /** Any one trigger is enough. A page with none is for every task of its kinds. */
  words: z.array(z.string()),
  labels: z.array(z.string()),
  paths: z.array(z.string()),
  /** Empty stands for every kind that changes code. */
  kinds: z.array(issueKindSchema),
});
export type Page = z.infer<typeof pageSchema>;

/** A candidate waits for its backtest. Only an active one is given to every task that it matches. */
const specialistStatusSchema = z.enum(['candidate', 'trial', 'active', 'inconclusive', 'archived']);
export type SpecialistStatus = z.infer<typeof specialistStatusSchema>;

/** What one repository holds about a specialist. */
export const specialistSchema = z.object({
  name: z.string(),
  status: specialistStatusSchema,
  /** What gave it that status, and when. */
  decidedBy: z.enum(['draft', 'backtest', 'trial', 'record', 'writer']),
  since: z.iso.datetime(),
  /** Null where the page is a file, and for a pattern in which the model saw nothing to teach. */
  page: pageSchema.nullable(),
  /** The ids of the tasks that it was drafted from, and of those in the pattern that were kept for its backtest. */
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
  /** False where its tests can judge no run. */
  readonly isUsable: boolean;
}

/** What came of one task that was given a specialist. */
export interface TaskResult {
  readonly isMerged: boolean;
  readonly minutes: number;
  /** Null when some call's price is not known. */
  readonly usd: number | null;
}

export type Age = 'new' | 'mature' | 'declining';

/** A specialist as writers see it. */
export interface Profile {
  readonly page: Page;
  readonly origin: 'repository' | 'grown' | 'built-in';
  readonly status: SpecialistStatus;
  readonly decidedBy: Specialist['decidedBy'] | null;
  readonly age: Age;
  readonly jobs: readonly TaskResult[];
  /** The cases that were judged both ways. */
  readonly backtest: readonly BacktestCase[];
  readonly trial: readonly Observation[];
}
