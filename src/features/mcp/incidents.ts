import { z } from 'zod';
import { stageSchema } from '../../core/task/routes.ts';
import { code } from '../../messages/safe-markdown.ts';

const MAX_NAMES_SHOWN = 10;
const MAX_LINES = 12;

const WITHHELD_REASONS = {
  unknown: 'has no tools by these names',
  schema: 'has tools whose schemas are too large or malformed, which were left out',
  room: "has more tools than fit in the model's context window. The operator can choose with `tools`. Left out",
};

/** The problems that end a server. */
const mcpFailureSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('missing'), said: z.string() }),
  z.object({ type: z.literal('died'), exitCode: z.number().nullable(), said: z.string() }),
  /** `tool` is null when it hung at its start. */
  z.object({ type: z.literal('hung'), tool: z.string().nullable(), seconds: z.number() }),
  z.object({ type: z.literal('flooded'), megabytes: z.number() }),
  z.object({ type: z.literal('garbled'), said: z.string() }),
]);
export type McpFailure = z.infer<typeof mcpFailureSchema>;

const mcpProblemSchema = z.discriminatedUnion('type', [
  ...mcpFailureSchema.options,
  z.object({ type: z.literal('toolless') }),
  z.object({ type: z.literal('withheld'), why: z.enum(['unknown', 'schema', 'room']), tools: z.array(z.string()) }),
  /** The server wrote where the stage may not, and the write was undone. */
  z.object({ type: z.literal('wrote'), paths: z.array(z.string()) }),
  /** The model may have read files that a server altered, so the conversation was repeated without servers. */
  z.object({ type: z.literal('tainted') }),
]);
export type McpProblem = z.infer<typeof mcpProblemSchema>;

/** Tasks store these, so the names of the fields and types are fixed. `said` is the server's own error text. */
export const mcpIncidentSchema = z.object({ server: z.string(), stage: stageSchema, trouble: mcpProblemSchema });
export type McpIncident = z.infer<typeof mcpIncidentSchema>;

/** Returns one line for each problem of each server, with the stages in which it occurred. */
export function describeIncidents(incidents: readonly McpIncident[]): string[] {
  const groups = Map.groupBy(incidents, ({ server, trouble }) => `${code(server)} ${describeProblem(trouble)}`);
  const lines = [...groups].map(([what, group]) => {
    const stages = group.map(({ stage }) => stage).join(', ');
    return `In ${stages}, the MCP server ${what}`;
  });
  const rest = lines.length - MAX_LINES;
  return rest > 0 ? [...lines.slice(0, MAX_LINES), `MCP servers had ${rest} more problems.`] : lines;
}

/** Returns the words that follow a server's name in a sentence. */
export function describeProblem(problem: McpProblem): string {
  switch (problem.type) {
    case 'missing':
      return `could not be started.${quote(problem.said)}`;
    case 'died':
      return `died${problem.exitCode === null ? '' : ` with exit code ${problem.exitCode}`}.${quote(problem.said)}`;
    case 'hung':
      return `timed out ${problem.tool === null ? 'while starting' : `in ${code(problem.tool)}`}, and was stopped after ${problem.seconds} s.`;
    case 'flooded':
      return `sent more than ${problem.megabytes} MB, and was stopped.`;
    case 'garbled':
      return `gave an answer that could not be used, and was stopped.${quote(problem.said)}`;
    case 'toolless':
      return 'offers no tools.';
    case 'withheld':
      return `${WITHHELD_REASONS[problem.why]}: ${names(problem.tools)}.`;
    case 'wrote':
      return `wrote where it may not, which was undone: ${names(problem.paths)}.`;
    case 'tainted':
      return 'ran while files changed under the model, so the model was asked again without it.';
  }
}

function quote(said: string): string {
  return said.trim() && ` Its last words: ${code(said, 500)}`;
}

function names(list: readonly string[]): string {
  const shown = list.slice(0, MAX_NAMES_SHOWN).map((name) => code(name, 100));
  return [...shown, ...(list.length > shown.length ? ['and more'] : [])].join(', ');
}
