import type { Outcome } from '../../core/task/outcome.ts';
import type { StageContext } from '../context.ts';
import { lookupTools } from '../search/tools.ts';
import { askForNote, readingTools } from '../shared/ask.ts';
import { findingsSoFar, request } from '../shared/sections.ts';
import { startingTree } from '../shared/state.ts';

export async function research(context: StageContext): Promise<Outcome<string>> {
  const { task, state, checkouts } = context;
  const tree = startingTree(state);
  await using checkout = await checkouts.editable(tree);
  const question = {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [...request(task), ...findingsSoFar(state)],
    tools: [...readingTools(context, checkout), ...(await lookupTools(context, checkout.sandbox, tree))],
    workplace: { sandbox: checkout.sandbox },
    maxTurns: 25,
  };
  return await askForNote(context, question, 4000);
}
