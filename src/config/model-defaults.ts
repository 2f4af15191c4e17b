import { z } from 'zod';
import type { ModelMode } from '../agent/model/types.ts';
import { UsageError } from '../lib/usage-error.ts';
import { MIN_CONTEXT_WINDOW, modelModeSchema, toolCallsSchema } from './models-file.ts';
import { oneOf, wholeNumber } from './variable-types.ts';

export type ToolCalls = z.infer<typeof toolCallsSchema>;

const variablesSchema = z.object({
  AGENT_MODEL_WINDOW: wholeNumber(MIN_CONTEXT_WINDOW).optional(),
  AGENT_MODEL_MODE: oneOf(...modelModeSchema.options).default('tools'),
  AGENT_MODEL_TOOL_CALLS: oneOf(...toolCallsSchema.options).default('native'),
});

/** The variables that begin like AGENT_MODEL_<STAGE> and name no stage. */
export const MODEL_VARIABLES: readonly string[] = ['AGENT_MODEL_API', ...Object.keys(variablesSchema.shape)];

export interface ModelDefaults {
  readonly contextWindow: number | undefined;
  readonly mode: ModelMode;
  readonly toolCalls: ToolCalls;
}

/** What holds for every model whose entry in the models file does not say otherwise. */
export function readModelDefaults(env: Readonly<Record<string, string>>): ModelDefaults {
  const result = variablesSchema.safeParse(env);
  if (!result.success) {
    const [fault] = result.error.issues.map(({ path, message }) => `${String(path[0])} must be ${message}.`);
    throw new UsageError(fault);
  }
  const { AGENT_MODEL_WINDOW: contextWindow, AGENT_MODEL_MODE: mode, AGENT_MODEL_TOOL_CALLS: toolCalls } = result.data;
  return { contextWindow, mode, toolCalls };
}
