import { z } from 'zod';
import type { Section } from '../../agent/sections.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Plan } from '../../core/task/notes.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { type State, startingTree } from '../../core/task/state.ts';
import { ask, readingTools } from '../shared/ask.ts';
import { fenceOf } from '../shared/paths.ts';
import { request } from '../shared/sections.ts';

const planSchema = z.object({ approach: z.string().max(1500), steps: z.array(z.string().max(400)).max(12) });

export const plan = defineStage({ name: 'plan', run, findings });

async function run(context: StageContext): Promise<Outcome<Plan>> {
  const { task, state, checkouts } = context;
  await using checkout = await checkouts.bare(startingTree(state));
  return await ask(context, {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [...request(task), ...context.findings(), { tag: 'scope_fence', text: fenceOf(task)?.description }],
    tools: readingTools(context, checkout),
    toolScope: { sandbox: checkout.sandbox },
    result: planSchema,
    maxTurns: 20,
  });
}

function findings({ notes: { plan } }: State): Section[] {
  const text = plan && [plan.approach, ...plan.steps.map((step, i) => `${i + 1}. ${step}`)].join('\n');
  return [{ tag: 'plan', text }];
}
