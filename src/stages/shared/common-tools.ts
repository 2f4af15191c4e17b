// The stages that write and judge a change offer the same tools, so that each reads the others' prefix from the cache.
import { z } from 'zod';
import type { CommonTools } from '../../agent/toolbox.ts';
import { bashSpec } from '../../agent/tools/bash.ts';
import { EDIT, WRITE } from '../../agent/tools/edit.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { severitySchema } from '../../core/task/evidence.ts';
import { routeOf } from '../../core/task/routes.ts';
import type { Project } from '../../languages/project.ts';
import { INSTALL } from '../code/install-tool.ts';

/** A smaller window has no room for tools that a stage cannot use, and a small model needs the exact schema of its result. */
const MIN_WINDOW_TOKENS = 64_000;

export const findingSchema = z.object({
  severity: severitySchema,
  category: z.string().max(40).describe('One or two words'),
  path: z.string().max(500).nullable(),
  line: z.number().int().nullable().describe('In the changed file'),
  title: z.string().max(150),
  detail: z.string().max(1200).describe('What goes wrong, for which input, and how to fix it'),
});

export const changedTestSchema = z.object({
  id: z.string().max(1000).describe('`file > exact title`, or a file alone'),
  reason: z.string().max(300),
});

/** A stage's instructions say which fields it needs, and what they mean there. */
const anyResultSchema = z.object({
  status: z.string().optional(),
  kind: z.string().optional(),
  title: z.string().optional(),
  summary: z.string(),
  files: z.array(z.string()).optional(),
  changed_tests: z.array(changedTestSchema).optional(),
  findings: z.array(findingSchema).optional(),
});

/** Undefined where sharing would not pay. The gates of a review run at once, so none would find another's prefix. */
export function commonTools({ model, task, state }: StageContext, { serve, add }: Project): CommonTools | undefined {
  if (model.mode === 'guided' || model.contextWindow() < MIN_WINDOW_TOKENS || !routeOf(state.kind).pushes)
    return undefined;
  const bash = bashSpec({ timeoutMs: task.settings.limits.command_seconds * 1000, serve });
  return { tools: [bash, EDIT, WRITE, ...(add ? [INSTALL] : [])], result: anyResultSchema };
}
