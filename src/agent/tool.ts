import type { z } from 'zod';

/** What a model is told of a tool. */
export interface ToolSpec<Args = unknown> {
  readonly name: string;
  readonly description: string;
  readonly parameters: z.ZodType<Args>;
  /** Shown to the model in place of `parameters`, for a tool that checks its own arguments. */
  readonly jsonSchema?: Readonly<Record<string, unknown>>;
}

export interface Tool<Args = unknown> extends ToolSpec<Args> {
  /** Whether a call can change the checkout, after which repeating an earlier call does not count as a loop. */
  readonly changesFiles?: boolean;
  /** Shown where the middle of a long result was cut. */
  readonly howToSeeMore?: string;
  /** An error that the model can fix is returned as an ordinary result. A rejection ends the conversation. */
  run(args: Args): Promise<string>;
  /** Whether a result says that the call worked. If it did not, a `submit` later in the same turn is held back. */
  hasWorked?(result: string): boolean;
}

/** Infers the arguments of `run` from `parameters`. */
export function defineTool<Args extends object>(tool: Tool<Args>): Tool<Args> {
  return tool;
}
