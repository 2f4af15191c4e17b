import type { Outcome } from '../../core/task/outcome.ts';
import type { StageContext } from '../context.ts';
import { askForNote } from '../shared/ask.ts';
import { postMortem } from '../shared/post-mortem.ts';

export async function reflect(context: StageContext): Promise<Outcome<string>> {
  const { sections } = await postMortem(context);
  return askForNote(
    context,
    { prompts: [new URL('prompt.md', import.meta.url)], sections, tools: [], maxTurns: 4 },
    600,
  );
}
