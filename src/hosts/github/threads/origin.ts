import { z } from 'zod';
import type { Task } from '../../../core/task/task.ts';

const pullSchema = z.object({
  number: z.number(),
  branch: z.string(),
  /** Its head when the task was admitted. */
  head: z.string(),
  isOurs: z.boolean(),
});

/** Where on GitHub a task came from, and where its results go. */
export const originSchema = z.object({
  installationId: z.number(),
  repositoryId: z.number(),
  /** The issue or pull request on which the task speaks. */
  number: z.number(),
  /** The issue that the work is for. Null on a person's pull request. */
  issue: z.number().nullable(),
  pull: pullSchema.nullable(),
  /** The branch that the work is meant for. Null is the default branch. */
  base: z.string().nullable(),
  requester: z.string().nullable(),
  /** The label that started it, whose removal cancels it. */
  label: z.string().nullable(),
  /** It keeps no status comment, since its checks or its answer say all. */
  isQuiet: z.boolean(),
  /** When a person last asked for it, by GitHub's clock. */
  askedAt: z.string().nullable().default(null),
  /** The holds that a writer has overruled by asking again: `rival`, `crowded`, or the words of a rule. */
  waived: z.array(z.string()),
});
export type Origin = z.infer<typeof originSchema>;

export function originOf(task: Task): Origin {
  return originSchema.parse(task.origin);
}
