import { z } from 'zod';
import { kindSchema } from '../../core/task/routes.ts';

/** What ended one attempt. */
const attemptErrorSchema = z.object({
  /** Equal for two that are alike. */
  key: z.string(),
  /** A failure's type, the check that objected, or `dispute`. */
  type: z.string(),
  summary: z.string(),
  reflection: z.string().nullable(),
});
export type AttemptError = z.infer<typeof attemptErrorSchema>;

/** What is kept of a task that has ended, well or badly. Its secrets are masked. */
export const trajectorySchema = z.object({
  taskId: z.string(),
  repositoryId: z.string(),
  accountId: z.string(),
  thread: z.string(),
  kind: kindSchema.nullable(),
  /** It worked on a pull request that already existed. */
  isFollowUp: z.boolean(),
  fromOutsider: z.boolean(),
  labels: z.array(z.string()),
  title: z.string(),
  body: z.string(),
  base: z.string().nullable(),
  status: z.enum(['succeeded', 'failed', 'cancelled']),
  isProven: z.boolean(),
  stages: z.array(z.string()),
  /** The subject and the paths of its change, or of its last attempt. */
  subject: z.string().nullable(),
  paths: z.array(z.string()),
  attempts: z.number(),
  escalations: z.number(),
  mishaps: z.array(attemptErrorSchema),
  /** The coder's, or else the first one that was asked. */
  model: z.string().nullable(),
  /** The name of the specialist whose text it was given. */
  specialist: z.string().nullable(),
  /** Null when some call's price is not known. */
  usd: z.number().nullable(),
  tokens: z.number(),
  minutes: z.number(),
  /** The pull request that it delivered to, and the commit that it left at the tip. */
  pull: z.number().nullable(),
  head: z.string().nullable(),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime(),
});
export type Trajectory = z.infer<typeof trajectorySchema>;

/** What became of one of Redgreen's pull requests. */
export const prOutcomeSchema = z.object({
  /** `edited` is merged with a person's commits. */
  outcome: z.enum(['merged', 'edited', 'closed']),
  head: z.string(),
  /** The commits in it that Redgreen did not make, oldest first and without merges. */
  edits: z.array(z.string()),
  /** Who closed or merged it may write to the repository. */
  byWriter: z.boolean(),
  at: z.iso.datetime(),
});
export type PrOutcome = z.infer<typeof prOutcomeSchema>;

export interface PastTask extends Trajectory {
  /** Null while its pull request is open, and where it has none. */
  readonly prOutcome: PrOutcome | null;
}

export function isMerged(fate: PrOutcome | null): boolean {
  return fate !== null && fate.outcome !== 'closed';
}
