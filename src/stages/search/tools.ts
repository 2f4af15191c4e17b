import { z } from 'zod';
import { defineTool, type Tool } from '../../agent/tool.ts';
import type { Shell } from '../../domain/sandbox.ts';
import type { StageContext } from '../context.ts';
import { pinsOf } from '../shared/state.ts';

const NOTHING = 'Nothing found.';
const parameters = z.object({ query: z.string().trim().min(2).max(200) });

/** Ways to look beyond the checkout's own files. */
export function lookupTools({ host, mirror, state }: StageContext, _shell: Shell): Tool[] {
  return [
    defineTool({
      name: 'search_issues',
      description: "Search this repository's issues and pull requests by keywords.",
      parameters,
      run: async ({ query }): Promise<string> => {
        const hits = await host.searchIssues(query);
        return (
          hits.map(({ number, state, title, excerpt }) => `#${number} (${state}) ${title}\n${excerpt}`).join('\n\n') ||
          NOTHING
        );
      },
    }),
    defineTool({
      name: 'search_history',
      description: 'Find commits whose message holds this exact text.',
      parameters,
      run: async ({ query }): Promise<string> => (await mirror.history.search(pinsOf(state).start, query)) || NOTHING,
    }),
  ];
}
