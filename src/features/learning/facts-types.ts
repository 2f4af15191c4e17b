import { z } from 'zod';

/** What Redgreen has seen of a repository's tests, which are given by name. It is advice: no check reads it. */
export const factsSchema = z.object({
  /** Those that ran on the default branch, and passed tests there. */
  commands: z.array(z.string()),
  failing: z.array(z.string()),
  /** They failed, and then passed on the same tree. */
  flaky: z.array(z.string()),
});
export type Facts = z.infer<typeof factsSchema>;
