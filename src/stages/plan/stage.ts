import { z } from 'zod';
import type { Plan } from '../../core/task/notes.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import type { StageContext } from '../context.ts';
import { ask, readingTools } from '../shared/ask.ts';
import { fenceOf } from '../shared/paths.ts';
import { findingsSoFar, request } from '../shared/sections.ts';
import { startingTree } from '../shared/state.ts';

const result = z.object({ approach: z.string().max(1500), steps: z.array(z.string().max(400)).max(12) });

export async function plan(context: StageContext): Promise<Outcome<Plan>> {
  const { task, state, checkouts } = context;
  await using checkout = await checkouts.bare(startingTree(state));
  return await ask(context, {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [...request(task), ...findingsSoFar(state), { tag: 'scope_fence', text: fenceOf(task)?.description }],
    tools: readingTools(context, checkout),
    workplace: { sandbox: checkout.sandbox },
    result,
    maxTurns: 20,
  });
}
