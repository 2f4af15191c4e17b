import { z } from 'zod';
import { issueKindSchema, selectableStageSchema } from './routes.ts';

export const triageSchema = z.object({
  kind: issueKindSchema,
  difficulty: z.enum(['easy', 'hard']),
  confidence: z.number(),
  stages: z.array(selectableStageSchema),
  question: z.string().nullable(),
  /** Set if a mention asks for neither an answer nor a change. */
  noWork: z.enum(['command', 'nothing']).nullish(),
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

const obstacleSchema = z.object({
  summary: z.string(),
  detail: z.string(),
  isInstalled: z.boolean(),
  /** How many tests pass all the same. A recipe must do better. */
  passes: z.number().default(0),
});
/** Why a commit's tests give no usable result. */
export type Obstacle = z.infer<typeof obstacleSchema>;

const setupRequestSchema = z.object({ base: z.string(), round: z.number(), obstacle: obstacleSchema });
export type SetupRequest = z.infer<typeof setupRequestSchema>;

const usedRecipeSchema = z.object({
  /** The lines of `agent.yml` that a model wrote. */
  text: z.string(),
  /** False when an earlier task made it. */
  isNew: z.boolean(),
});
export type UsedRecipe = z.infer<typeof usedRecipeSchema>;

/** What stages have found out for later prompts. A stage or a feature keeps its own notes with `defineNote`. */
export const notesSchema = z.looseObject({
  located: z.array(locatedFileSchema),
  /** The latest time that `prepare` asked for the `setup` stage. */
  setupRequest: setupRequestSchema.nullish(),
  /** The runner lays it over the settings by which every checkout is installed and tested. */
  recipe: usedRecipeSchema.nullish(),
  plan: planSchema.nullable(),
  /** What the test's author asked a person, and what it found out. */
  reproduce: z.object({ question: z.string().nullable(), summary: z.string().nullable() }).optional(),
  /** `debug` and `search` are about the last failure. */
  debug: z.string().nullable(),
  search: z.string().nullable(),
  /** Selectable stages that run as if triage had selected them. */
  requestedStages: z.array(selectableStageSchema),
});
export type Notes = z.infer<typeof notesSchema>;

interface Note<T> {
  /** Null until it is written. */
  read(state: { readonly notes: Notes }): T | null;
  write(value: T | null): Partial<Notes>;
}

/** Provides typed access to one entry of a task's notes. The key and the schema are a stored format. */
export function defineNote<T>(key: string, schema: z.ZodType<T>): Note<T> {
  return { read: ({ notes }) => schema.nullable().parse(notes[key] ?? null), write: (value) => ({ [key]: value }) };
}
