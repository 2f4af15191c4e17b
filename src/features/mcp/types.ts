import { z } from 'zod';
import { stageSchema } from '../../core/task/routes.ts';

/** After one of these, the server is gone. */
const mcpFailureSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('missing'), said: z.string() }),
  z.object({ type: z.literal('died'), exitCode: z.number().nullable(), said: z.string() }),
  /** `tool` is null when it hung at its start. */
  z.object({ type: z.literal('hung'), tool: z.string().nullable(), seconds: z.number() }),
  z.object({ type: z.literal('flooded'), megabytes: z.number() }),
  z.object({ type: z.literal('garbled'), said: z.string() }),
]);
export type McpFailure = z.infer<typeof mcpFailureSchema>;

const mcpTroubleSchema = z.discriminatedUnion('type', [
  ...mcpFailureSchema.options,
  z.object({ type: z.literal('toolless') }),
  z.object({ type: z.literal('withheld'), why: z.enum(['unknown', 'schema', 'room']), tools: z.array(z.string()) }),
  /** It wrote where the stage may not, and that was undone. */
  z.object({ type: z.literal('wrote'), paths: z.array(z.string()) }),
  /** A model may have read what it altered, so the conversation was held again without it. */
  z.object({ type: z.literal('tainted') }),
]);
export type McpTrouble = z.infer<typeof mcpTroubleSchema>;

export const mcpIncidentSchema = z.object({ server: z.string(), stage: stageSchema, trouble: mcpTroubleSchema });
export type McpIncident = z.infer<typeof mcpIncidentSchema>;
