import { z } from 'zod';
import { allowedRulings } from '../../core/pipeline/arbitration.ts';
import { defineStage, readableTrees, type StageContext } from '../../core/runner/stage.ts';
import { type Ruling, rulingSchema } from '../../core/task/notes.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { pinsOf, startingTree } from '../../core/task/state.ts';
import { ask, readingTools } from '../shared/ask.ts';
import {
  describeAttemptFailure,
  describeFrozen,
  measured,
  request,
  summariseAttempts,
  testAuthorSays,
  testersTests,
} from '../shared/sections.ts';

const arbiterSchema = z.object({
  ruling: rulingSchema.shape.ruling,
  reason: z.string().max(1200),
  conditions: z.array(z.string().max(500)).max(8).default([]),
});

export const arbiter = defineStage({ name: 'arbiter', run });

async function run(context: StageContext): Promise<Outcome<Ruling>> {
  const { task, state, mirror, checkouts } = context;
  const change = state.candidate?.change;
  const tree = change?.tree ?? startingTree(state);
  await using checkout = await checkouts.bare(tree);
  return await ask(context, {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [
      ...request(task),
      { tag: 'deadlock', text: state.deadlock && describeAttemptFailure(state.deadlock.cause) },
      { tag: 'coder_says', text: change && `${change.title}\n${change.summary}` },
      {
        tag: 'diff',
        text: await mirror.trees.diff(...(await readableTrees(context, pinsOf(state).base, tree))),
        share: 0.25,
      },
      { tag: 'frozen_tests', text: state.frozen && describeFrozen(state.frozen) },
      measured(state),
      ...testersTests(state),
      testAuthorSays(state),
      { tag: 'earlier_attempts', text: summariseAttempts(state.attempts) },
      { tag: 'rulings_open_to_you', text: allowedRulings(state).join(', ') },
    ],
    tools: readingTools(context, checkout),
    toolScope: { sandbox: checkout.sandbox },
    result: arbiterSchema,
    maxTurns: 15,
  });
}
