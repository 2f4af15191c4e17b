import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { askForNote, readingTools } from '../shared/ask.ts';
import { failedAttemptContext } from '../shared/sections.ts';
import { lookupTools } from './tools.ts';

export const search = defineStage({ name: 'search', run });

async function run(context: StageContext): Promise<Outcome<string>> {
  const { tree, sections } = await failedAttemptContext(context);
  await using checkout = await context.checkouts.editable(tree);
  const tools = [...readingTools(context, checkout), ...(await lookupTools(context, checkout.sandbox, tree))];
  const prompts = [new URL('prompt.md', import.meta.url)];
  const toolScope = { sandbox: checkout.sandbox };
  return await askForNote(context, { prompts, sections, tools, toolScope, maxTurns: 12 }, 2000);
}
