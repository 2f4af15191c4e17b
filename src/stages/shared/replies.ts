import { z } from 'zod';
import type { Reply } from '../../core/task/change.ts';

/** How a model answers the inline comments of a person's review. */
export const repliesSchema = z
  .array(z.object({ comment: z.number().int(), done: z.boolean(), text: z.string().max(600) }))
  .default([])
  .describe('For each numbered comment: what you changed, or why not');

export function toReplies(given: z.infer<typeof repliesSchema>): Reply[] {
  return given.map(({ comment, done, text }) => ({ remark: comment, done, text }));
}
