import { z } from 'zod';
import { type Ruling, rulingSchema } from '../../domain/notes.ts';
import type { Outcome } from '../../domain/outcome.ts';
import { admissibleRulings } from '../../pipeline/arbitration.ts';
import type { StageContext } from '../context.ts';
import { ask, readingTools } from '../shared/ask.ts';
import { legibleDiff } from '../shared/documents.ts';
import { describeFrozen, describeSetback, digest, request } from '../shared/sections.ts';
import { pinsOf, startingTree } from '../shared/state.ts';

const result = z.object({
  ruling: rulingSchema.shape.ruling,
  reason: z.string().max(1200),
  conditions: z.array(z.string().max(500)).max(8).default([]),
});

export async function arbiter(context: StageContext): Promise<Outcome<Ruling>> {
  const { task, state, mirror, workshop } = context;
  const change = state.candidate?.change;
  const tree = change?.tree ?? startingTree(state);
  await using checkout = await workshop.bare(tree);
  return await ask(context, {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [
      ...request(task),
      { tag: 'deadlock', text: state.deadlock && describeSetback(state.deadlock.setback) },
      { tag: 'coder_says', text: change && `${change.title}\n${change.summary}` },
      { tag: 'diff', text: await legibleDiff(mirror.trees, state, pinsOf(state).base, tree), share: 0.25 },
      { tag: 'frozen_tests', text: state.frozen && describeFrozen(state.frozen) },
      { tag: 'earlier_attempts', text: digest(state.attempts) },
      { tag: 'rulings_open_to_you', text: admissibleRulings(state).join(', ') },
    ],
    tools: readingTools(context, checkout),
    workplace: { box: checkout.box },
    result,
    maxTurns: 15,
  });
}
