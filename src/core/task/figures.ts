import { z } from 'zod';

/**
 * What ended tasks came to. A follow-up counts with the task that it follows: under its kind, model, specialist and
 * date. A rate over nothing is null.
 */
const figuresSchema = z.object({
  /** Ended in any way, without follow-ups. */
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
  /** Of those that were merged or closed. */
  mergeRate: z.number().nullable(),
  /** The mean, over tasks that made at least one. */
  attempts: z.number().nullable(),
  /** The median, by the clock, with every wait. */
  minutesToPull: z.number().nullable(),
  /** With failed tasks and follow-ups. Null when some call's price is not known. */
  usd: z.number().nullable(),
  usdPerMerged: z.number().nullable(),
  tokens: z.number(),
});
export type Figures = z.infer<typeof figuresSchema>;

export const milestoneSchema = z.object({
  /** The task's number among its repository's. */
  number: z.number(),
  /** As they stood when it ended. */
  figures: figuresSchema,
});
export type Milestone = z.infer<typeof milestoneSchema>;
