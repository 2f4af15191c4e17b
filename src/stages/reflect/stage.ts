import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { askForNote } from '../shared/ask.ts';
import { failedAttemptContext } from '../shared/sections.ts';

export const reflect = defineStage({ name: 'reflect', run });

async function run(context: StageContext): Promise<Outcome<string>> {
  const { sections } = await failedAttemptContext(context);
  const prompts = [new URL('prompt.md', import.meta.url)];
  return askForNote(context, { prompts, sections, tools: [], maxTurns: 4 }, 600);
}
