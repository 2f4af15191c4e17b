import { z } from 'zod';

/** The kinds that triage chooses among. */
export const issueKindSchema = z.enum(['fix', 'feature', 'refactor', 'tests', 'docs', 'document', 'question']);

/** A task's kind fixes its route. On a pull request, the request names the kind. */
export const kindSchema = z.enum([...issueKindSchema.options, 'review', 'revise', 'update']);
export type Kind = z.infer<typeof kindSchema>;

export const gateSchema = z.enum(['reviewer', 'tester', 'security']);

/** The stages that judge a tree. A verdict holds for that tree alone. */
export const checkSchema = z.enum(['guard', 'verify', 'quality', ...gateSchema.options]);
export type Check = z.infer<typeof checkSchema>;

/** The stages that triage may add to a route. */
export const extraStageSchema = z.enum(['research', 'plan', 'refactor', 'quality']);
export type ExtraStage = z.infer<typeof extraStageSchema>;

export const stageSchema = z.enum([
  'fetch',
  'vision',
  'triage',
  'recall',
  'locate',
  'prepare',
  'research',
  'plan',
  'reproduce',
  'merge',
  'debug',
  'reflect',
  'search',
  'code',
  'refactor',
  ...checkSchema.options,
  'arbiter',
  'subtask',
  'answer',
  'document',
  'commit',
  'deliver',
]);
export type Stage = z.infer<typeof stageSchema>;

export function isCheck(stage: Stage): stage is Check {
  return checkSchema.options.some((check) => check === stage);
}
