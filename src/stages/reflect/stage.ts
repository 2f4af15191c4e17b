import type { StageContext } from '../../core/runner/stage.ts';
import { defineStage } from '../../core/runner/stage.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { askForNote } from '../shared/ask.ts';
import { postMortem } from '../shared/post-mortem.ts';

export const reflect = defineStage({ name: 'reflect', run });

async function run(context: StageContext): Promise<Outcome<string>> {
  const { sections } = await postMortem(context);
  return askForNote(
    context,
    { prompts: [new URL('prompt.md', import.meta.url)], sections, tools: [], maxTurns: 4 },
    600,
  );
}
