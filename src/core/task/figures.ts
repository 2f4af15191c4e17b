import { z } from 'zod';

/**
 * Totals over ended tasks. A follow-up counts with the task that it follows: under its kind, model, specialist and
 * date. A rate with no denominator is null.
 */
const figuresSchema = z.object({
  /** The tasks that ended in any way, not counting follow-ups. */
  tasks: z.number(),
  /** Revisions, updates and reviews of pull requests. */
  followUps: z.number(),
  /** Fixes and features that were delivered, and those of them with a red-to-green proof. */
  provable: z.number(),
  proven: z.number(),
  provenShare: z.number().nullable(),
  /** Pull requests. `merged` includes `edited`; the rest of those opened are still open. */
  opened: z.number(),
  merged: z.number(),
  edited: z.number(),
  closed: z.number(),
  /** The share that was merged, among the pull requests that were merged or closed. */
  mergeRate: z.number().nullable(),
  /** The mean number of attempts, over the tasks that made at least one. */
  attempts: z.number().nullable(),
  /** The median wall-clock time, including waits. */
  minutesToPull: z.number().nullable(),
  /** This includes failed and open tasks, follow-ups and learning. Null when some call's price is not known. */
  usd: z.number().nullable(),
  usdPerMerged: z.number().nullable(),
  tokens: z.number(),
});
export type Figures = z.infer<typeof figuresSchema>;

export const milestoneSchema = z.object({
  /** The task's ordinal in its repository, as in "the 100th task". */
  number: z.number(),
  /** The figures at the time that the task ended. */
  figures: figuresSchema,
});
export type Milestone = z.infer<typeof milestoneSchema>;
