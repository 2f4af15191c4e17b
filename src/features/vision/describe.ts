import { z } from 'zod';
import type { Model, ModelImage } from '../../agent/model/types.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { ask } from '../../stages/shared/ask.ts';
import { requestText } from '../../stages/shared/sections.ts';

const MAX_DESCRIPTION_LENGTH = 4_000;

const result = z.object({ summary: z.string().max(MAX_DESCRIPTION_LENGTH), no_image: z.boolean().default(false) });

/** Null when the model cannot see: its endpoint refuses images, or drops them on the way. */
export async function describeImage(context: StageContext, image: ModelImage): Promise<Outcome<string | null>> {
  let isRefused = false;
  const { model } = context;
  const shown: Model = {
    name: model.name,
    mode: model.mode,
    contextWindow: () => model.contextWindow(),
    complete: async (request) => {
      const first = request.messages.findIndex(({ role }) => role === 'user');
      const messages = request.messages.map((message, i) => (i === first ? { ...message, images: [image] } : message));
      const reply = await model.complete({ ...request, messages });
      isRefused = !reply.ok && reply.fault.type === 'blind';
      return reply;
    },
  };
  const outcome = await ask(
    { ...context, model: shown },
    {
      prompts: [new URL('prompt.md', import.meta.url)],
      sections: requestText(context.task),
      tools: [],
      result,
      review: async ({ summary, no_image }) => (no_image || summary.trim() ? null : '`summary` is empty.'),
      maxTurns: 4,
    },
  );
  if (isRefused) return passed(null);
  if (outcome.status !== 'passed') return outcome;
  return passed(outcome.output.no_image ? null : outcome.output.summary.trim());
}
