import { z } from 'zod';
import { defineTool, type Tool } from '../../agent/tool.ts';
import type { Ask, Feature, Question, StageContext } from '../../core/runner/stage.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { lastAttempt, pinsOf, startingTree } from '../../core/task/state.ts';
import { withErrorsAsText } from '../../stages/search/tools.ts';
import { findLeak, type PrivateData } from './leaks.ts';
import type { WebSearch } from './searxng.ts';

const MAX_QUERY_CHARS = 150;
/** The limit for one conversation. It also bounds what could leak in pieces too small to be refused. */
const MAX_SEARCHES = 5;

/** Lets the stages that look things up search the web. A query that would leak the repository's text is refused. */
export function webSearch(search: WebSearch): Feature {
  return {
    async wrapAsk<T>(context: StageContext, question: Question<T>, ask: Ask): Promise<Outcome<T>> {
      const { stage, state, mirror, secrets } = context;
      if (stage !== 'research' && stage !== 'search') return ask(question);
      const tree = (stage === 'search' && lastAttempt(state)?.candidate?.change.tree) || startingTree(state);
      const trees = [await mirror.trees.files(tree), await mirror.trees.files(pinsOf(state).base)];
      const tool = withErrorsAsText(webTool(search, { secrets, trees }, context), context);
      return ask({ ...question, tools: [...question.tools, tool] });
    },
  };
}

function webTool(search: WebSearch, privateData: PrivateData, { signal, noteOutsiderText }: StageContext): Tool {
  let searches = 0;
  return defineTool({
    name: 'search_web',
    description: 'Search the web by keywords. The query is public: no code, path or secret of this repository.',
    parameters: z.object({ query: z.string().trim().min(2).max(MAX_QUERY_CHARS) }),
    async run({ query }): Promise<string> {
      if (searches >= MAX_SEARCHES) return `You have used all ${MAX_SEARCHES} web searches. Go on with what you have.`;
      const leak = await findLeak(query, privateData);
      if (leak) return `The query was not sent. ${leak}`;
      searches += 1;
      const hits = await search(query, signal);
      if (hits.length > 0) await noteOutsiderText();
      return hits.map(({ title, url, excerpt }) => `${title}\n${url}\n${excerpt}`).join('\n\n');
    },
  });
}
