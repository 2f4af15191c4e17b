import { z } from 'zod';
import { head } from '../../agent/clip.ts';
import { defineTool, type Tool } from '../../agent/tool.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { pinsOf } from '../../core/task/selectors.ts';
import { redact } from '../../lib/redact.ts';
import type { Shell } from '../../sandbox/types.ts';
import { dependencyTool } from './dependencies.ts';

const MAX_CAUSE_CHARS = 300;
const parameters = z.object({ query: z.string().trim().min(2).max(200) });

/** Ways to look beyond the files of `tree`, which the shell has checked out. */
export async function lookupTools(context: StageContext, shell: Shell, tree: string): Promise<Tool[]> {
  const { checkouts } = context;
  const tools = [issueTool(context), historyTool(context)];
  const { dependencyFolders } = await checkouts.project(tree);
  if (dependencyFolders.length > 0) tools.push(dependencyTool(shell, dependencyFolders));
  return tools.map((tool) => asSource(tool, context));
}

function issueTool({ searchIssues }: StageContext): Tool {
  return defineTool({
    name: 'search_issues',
    description: "Search this repository's issues and pull requests by keywords.",
    parameters,
    async run({ query }): Promise<string> {
      const hits = await searchIssues(query);
      return hits.map(({ number, state, title, excerpt }) => `#${number} (${state}) ${title}\n${excerpt}`).join('\n\n');
    },
  });
}

function historyTool({ mirror, state }: StageContext): Tool {
  return defineTool({
    name: 'search_history',
    description: 'Find commits whose message holds this exact text.',
    parameters,
    run: ({ query }) => mirror.history.search(pinsOf(state).start, query),
  });
}

/** A source that is empty or down says so, and the conversation goes on with the others. */
export function asSource(tool: Tool, { secrets, signal }: StageContext): Tool {
  return {
    ...tool,
    async run(args): Promise<string> {
      try {
        return (await tool.run(args)) || 'Nothing found.';
      } catch (error) {
        signal.throwIfAborted();
        const cause = redact(error instanceof Error ? error.message : String(error), secrets);
        return `This source is not available, so try another. ${head(cause, MAX_CAUSE_CHARS)}`;
      }
    },
  };
}
