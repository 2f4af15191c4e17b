import { z } from 'zod';
import { admissibleRulings } from '../../core/pipeline/arbitration.ts';
import { type Ruling, rulingSchema } from '../../core/task/notes.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { legibleDiff } from '../../features/documents/readable-diff.ts';
import type { StageContext } from '../context.ts';
import { ask, readingTools } from '../shared/ask.ts';
import { describeAttemptFailure, describeFrozen, request, summariseAttempts } from '../shared/sections.ts';
import { pinsOf, startingTree } from '../shared/state.ts';

const result = z.object({
  ruling: rulingSchema.shape.ruling,
  reason: z.string().max(1200),
  conditions: z.array(z.string().max(500)).max(8).default([]),
});

export async function arbiter(context: StageContext): Promise<Outcome<Ruling>> {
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
      { tag: 'diff', text: await legibleDiff(mirror.trees, state, pinsOf(state).base, tree), share: 0.25 },
      { tag: 'frozen_tests', text: state.frozen && describeFrozen(state.frozen) },
      { tag: 'earlier_attempts', text: summariseAttempts(state.attempts) },
      { tag: 'rulings_open_to_you', text: admissibleRulings(state).join(', ') },
    ],
    tools: readingTools(context, checkout),
    workplace: { sandbox: checkout.sandbox },
    result,
    maxTurns: 15,
  });
}
