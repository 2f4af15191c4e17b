import { z } from 'zod';
import { defineNote } from '../../core/task/notes.ts';
import { selectableStageSchema } from '../../core/task/routes.ts';

const recalledLessonSchema = z.object({
  id: z.number(),
  text: z.string(),
  /** A writer taught it in so many words. */
  isRule: z.boolean(),
});
export type RecalledLesson = z.infer<typeof recalledLessonSchema>;

const relatedWorkSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('task'),
    title: z.string(),
    subject: z.string().nullable(),
    paths: z.array(z.string()),
    pull: z.number().nullable(),
    result: z.enum(['merged', 'edited', 'closed', 'delivered', 'failed']),
    attempts: z.number(),
    escalations: z.number(),
  }),
  /** From git's history, while the repository has few tasks of its own. */
  z.object({ type: z.literal('commit'), sha: z.string(), subject: z.string(), paths: z.array(z.string()) }),
]);
export type RelatedWork = z.infer<typeof relatedWorkSchema>;

const failurePatternSchema = z.object({
  key: z.string(),
  summary: z.string(),
  cause: z.string().nullable(),
  tasks: z.number(),
  /** Maintainers have not been told of it, or not since it was this frequent. */
  isNews: z.boolean(),
});
export type FailurePattern = z.infer<typeof failurePatternSchema>;

export const assignedSpecialistSchema = z.object({
  name: z.string(),
  instructions: z.string(),
  /** Run as if triage had asked for them. */
  stages: z.array(selectableStageSchema),
});
export type AssignedSpecialist = z.infer<typeof assignedSpecialistSchema>;

/** A file in the repository's folder of specialists that could not be used. */
const skippedPageSchema = z.object({ path: z.string(), fault: z.string() });
export type SkippedPage = z.infer<typeof skippedPageSchema>;

/** What a task is told of the repository's past. It is data: no gate sees it, and it takes no stage off a route. */
export const recallSchema = z.object({
  /** The dispatch context's four sections, each best first. */
  lessons: z.array(recalledLessonSchema),
  related: z.array(relatedWorkSchema),
  patterns: z.array(failurePatternSchema),
  likelyFiles: z.array(z.string()),
  specialist: assignedSpecialistSchema.nullable(),
  skippedPages: z.array(skippedPageSchema).optional(),
});
export type Recall = z.infer<typeof recallSchema>;

/** From where a task looks back. */
export type RecallScope =
  /** It draws on its own repository's past, and adds to it. */
  | { readonly type: 'live' }
  /** It writes nothing, and is given exactly this specialist. */
  | {
      readonly type: 'replay';
      /** Whose learnings it draws on, as they were before that moment. Null turns them off. */
      readonly past: { readonly repositoryId: string; readonly before: Date } | null;
      readonly specialist: AssignedSpecialist | null;
    };

export const recallNote = defineNote('recall', recallSchema);
