import { z } from 'zod';
import { stageSchema } from '../../core/task/stage.ts';

/** The stages in which a model works on a checkout. */
export const mcpStageSchema = stageSchema.extract([
  ...(['research', 'plan', 'reproduce', 'debug', 'search', 'code', 'refactor'] as const),
  ...(['reviewer', 'tester', 'security', 'arbiter', 'answer'] as const),
]);

/** A program of the operator's that speaks the Model Context Protocol on its standard input and output. */
export interface McpServer {
  /** Holds no underscore, so that two servers' tools cannot come by one name. */
  readonly name: string;
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** The programs and folders of the operator's that it may see. */
  readonly provided: readonly string[];
  readonly stages: readonly string[];
  /** The tools to offer, the most wanted first. Null is all. */
  readonly tools: readonly string[] | null;
  /** Files and folders in the checkout where it keeps data of its own. */
  readonly keeps: readonly string[];
  /** For its start, and for each call. */
  readonly timeoutMs: number;
}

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
