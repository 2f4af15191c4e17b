import { z } from 'zod';
import { settingsSchema } from '../../../core/task/settings.ts';
import { briefSchema } from '../../../core/task/task.ts';

/** What a writer asked for, with the text and the settings frozen at that moment. It waits its turn in a thread. */
export const requestSchema = z.object({
  /** Equal for repeats of one request. Replies are keyed by it. */
  key: z.string(),
  verb: z.enum(['fix', 'plan', 'retry', 'approve', 'accept', 'publish', 'ask', 'review', 'update', 'revise', 'doctor']),
  installationId: z.number(),
  repositoryId: z.number(),
  /** The issue or pull request on which it was made. */
  number: z.number(),
  isOnPull: z.boolean(),
  /** Null when the repository's CI asked. */
  requester: z.string().nullable(),
  /** Notes, guidance or a question. */
  words: z.string().nullable(),
  brief: briefSchema,
  settings: settingsSchema,
  /** When a person asked, by GitHub's clock. */
  at: z.string().nullable().default(null),
  base: z.string().nullable().default(null),
  label: z.string().nullable().default(null),
  /** For a request that no comment made: it is void once the pull request has another head. */
  head: z.string().nullable().default(null),
  /** For an approval, an acceptance or a publication: the very stop that the writer was looking at. */
  answers: z.object({ taskId: z.string(), stops: z.number() }).nullable().default(null),
});
export type Request = z.infer<typeof requestSchema>;
export type NewRequest = z.input<typeof requestSchema>;
