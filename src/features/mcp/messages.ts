import { code } from '../../messages/inert.ts';
import type { McpIncident, McpTrouble } from './types.ts';

const MAX_NAMES_SHOWN = 10;
const MAX_LINES = 12;

const WITHHELD = {
  unknown: 'has no tools by these names',
  schema: 'has tools whose schemas are too large or malformed, which were left out',
  room: "has more tools than the model's window has room for. The operator can choose with `tools`. Left out",
};

/** One line for each trouble of each server, with the stages that met it. */
export function mcpLines(incidents: readonly McpIncident[] = []): string[] {
  const groups = Map.groupBy(incidents, ({ server, trouble }) => `${code(server)} ${describeTrouble(trouble)}`);
  const lines = [...groups].map(([what, group]) => {
    const stages = group.map(({ stage }) => stage).join(', ');
    return `In ${stages}, the MCP server ${what}`;
  });
  const rest = lines.length - MAX_LINES;
  return rest > 0 ? [...lines.slice(0, MAX_LINES), `MCP servers had ${rest} more troubles.`] : lines;
}

/** What follows a server's name in a sentence. */
export function describeTrouble(trouble: McpTrouble): string {
  switch (trouble.type) {
    case 'missing':
      return `could not be started.${quote(trouble.said)}`;
    case 'died':
      return `died${trouble.exitCode === null ? '' : ` with exit code ${trouble.exitCode}`}.${quote(trouble.said)}`;
    case 'hung':
      return `hung ${trouble.tool === null ? 'at its start' : `in ${code(trouble.tool)}`}, and was ended after ${trouble.seconds} s.`;
    case 'flooded':
      return `sent more than ${trouble.megabytes} MB, and was ended.`;
    case 'garbled':
      return `gave an answer that could not be used, and was ended.${quote(trouble.said)}`;
    case 'toolless':
      return 'offers no tools.';
    case 'withheld':
      return `${WITHHELD[trouble.why]}: ${names(trouble.tools)}.`;
    case 'wrote':
      return `wrote where it may not, which was undone: ${names(trouble.paths)}.`;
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
