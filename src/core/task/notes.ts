import { z } from 'zod';
import { factsSchema } from '../../features/learning/facts-types.ts';
import { recallSchema } from '../../features/learning/recall-types.ts';
import { mcpIncidentSchema } from '../../features/mcp/types.ts';
import { extraStageSchema, issueKindSchema, stageSchema } from './stage.ts';

export const triageSchema = z.object({
  kind: issueKindSchema,
  difficulty: z.enum(['easy', 'hard']),
  confidence: z.number(),
  stages: z.array(extraStageSchema),
  question: z.string().nullable(),
});
export type Triage = z.infer<typeof triageSchema>;

export const locatedFileSchema = z.object({
  path: z.string(),
  snippet: z.string(),
  /** The likeliest first, with their lines. */
  definitions: z.array(z.object({ name: z.string(), from: z.number(), to: z.number() })).default([]),
});
export type LocatedFile = z.infer<typeof locatedFileSchema>;

export const planSchema = z.object({ approach: z.string(), steps: z.array(z.string()) });
export type Plan = z.infer<typeof planSchema>;

export const rulingSchema = z.object({
  ruling: z.enum(['approve', 'conditions', 'rewrite_test', 'subtask', 'ask_human']),
  reason: z.string(),
  /** Instructions for one more attempt, or what a subtask must do. */
  conditions: z.array(z.string()),
});
export type Ruling = z.infer<typeof rulingSchema>;

/** What stages have found out for later prompts. */
export const notesSchema = z.object({
  recall: recallSchema.nullable().default(null),
  facts: factsSchema.nullable().default(null),
  located: z.array(locatedFileSchema),
  research: z.string().nullable(),
  plan: planSchema.nullable(),
  /** The path and outline of the last document that was rendered, as JSON. */
  outline: z.string().optional(),
  /** About the last failure. */
  debug: z.string().nullable(),
  search: z.string().nullable(),
  /** Why guided mode could not serve a stage. */
  unguided: z.partialRecord(stageSchema, z.string()).optional(),
  /** What went wrong with MCP servers, for the status comment. */
  mcp: z.array(mcpIncidentSchema).optional(),
});
export type Notes = z.infer<typeof notesSchema>;
