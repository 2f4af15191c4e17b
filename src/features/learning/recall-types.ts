import { z } from 'zod';
import { defineNote } from '../../core/task/notes.ts';
import { selectableStageSchema } from '../../core/task/routes.ts';

const recalledLessonSchema = z.object({
  id: z.number(),
  text: z.string(),
  /** A rule is a maintainer's own text, stored with `/agent remember`. */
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
  /** Commits from git's history fill in while the repository has few related tasks. */
  z.object({ type: z.literal('commit'), sha: z.string(), subject: z.string(), paths: z.array(z.string()) }),
]);
export type RelatedWork = z.infer<typeof relatedWorkSchema>;

const failurePatternSchema = z.object({
  key: z.string(),
  summary: z.string(),
  cause: z.string().nullable(),
  tasks: z.number(),
  /** This task reports the pattern, because it is new or has grown since it was last reported. */
  isNews: z.boolean(),
});
export type FailurePattern = z.infer<typeof failurePatternSchema>;

export const assignedSpecialistSchema = z.object({
  name: z.string(),
  instructions: z.string(),
  /** These stages run as if triage had selected them. */
  stages: z.array(selectableStageSchema),
});
export type AssignedSpecialist = z.infer<typeof assignedSpecialistSchema>;

/** A file in the repository's folder of specialists that could not be used. */
const skippedPageSchema = z.object({ path: z.string(), fault: z.string() });
export type SkippedPage = z.infer<typeof skippedPageSchema>;

/** What a task is shown of the repository's past. No gate sees it, and it cannot remove a stage from a route. */
export const recallSchema = z.object({
  /** The first four fields are the sections of the prompt text. Each lists its best entry first. */
  lessons: z.array(recalledLessonSchema),
  related: z.array(relatedWorkSchema),
  patterns: z.array(failurePatternSchema),
  likelyFiles: z.array(z.string()),
  specialist: assignedSpecialistSchema.nullable(),
  skippedPages: z.array(skippedPageSchema).optional(),
});
export type Recall = z.infer<typeof recallSchema>;

/** Which learnings a task reads, and whether it adds to them. */
export type RecallScope =
  /** The task reads its own repository's learnings, and adds to them. */
  | { readonly type: 'live' }
  /** The task writes nothing, and gets exactly this specialist. */
  | {
      readonly type: 'replay';
      /** It reads this repository's learnings as they were before the given time. Null turns learning off. */
      readonly past: { readonly repositoryId: string; readonly before: Date } | null;
      readonly specialist: AssignedSpecialist | null;
    };

export const recallNote = defineNote('recall', recallSchema);
