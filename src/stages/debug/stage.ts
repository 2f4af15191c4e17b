import { bashTool } from '../../agent/tools/bash.ts';
import type { Outcome } from '../../domain/outcome.ts';
import type { StageContext } from '../context.ts';
import { askForNote, readingTools } from '../shared/ask.ts';
import { postMortem } from '../shared/post-mortem.ts';
import { runnable } from '../shared/red.ts';
import { environment } from '../shared/sections.ts';

/** Works in a copy of the failed change. Nothing done there is kept. */
export async function debug(context: StageContext): Promise<Outcome<string>> {
  const { task, state, workshop } = context;
  const { tree, sections } = await postMortem(context);
  const project = await workshop.project(tree);
  await using checkout = await workshop.workbench(tree);
  const question = {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [...sections, environment(project, runnable(project, state.frozen?.files ?? []))],
    tools: [
      ...readingTools(checkout.box),
      bashTool(checkout.box, { timeoutMs: task.settings.limits.command_seconds * 1000 }),
    ],
    maxTurns: 12,
  };
  return await askForNote(context, question, 2000);
}
