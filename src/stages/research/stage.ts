import { z } from 'zod';
import type { Section } from '../../agent/sections.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import { defineNote } from '../../core/task/notes.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { type State, startingTree } from '../../core/task/state.ts';
import { lookupTools } from '../search/tools.ts';
import { askForNote, readingTools } from '../shared/ask.ts';
import { request } from '../shared/sections.ts';

const note = defineNote('research', z.string());

export const research = defineStage({ name: 'research', run, findings });

async function run(context: StageContext): Promise<Outcome<string>> {
  const { task, state, checkouts } = context;
  const tree = startingTree(state);
  await using checkout = await checkouts.editable(tree);
  const question = {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [...request(task), ...context.findings()],
    tools: [...readingTools(context, checkout), ...(await lookupTools(context, checkout.sandbox, tree))],
    toolScope: { sandbox: checkout.sandbox },
    maxTurns: 25,
  };
  return await askForNote(context, question, 4000);
}

function findings(state: State): Section[] {
  return [{ tag: 'research', text: note.read(state), need: 'spare' }];
}
