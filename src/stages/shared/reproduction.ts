// What the `reproduce` stage's conversation has in common, whatever the kind of work.
import { z } from 'zod';
import type { Section } from '../../agent/sections.ts';
import type { Question } from '../../core/runner/stage.ts';
import type { Reproduction } from '../../core/task/outcome.ts';
import { otherKindSchema, routeOf } from '../../core/task/routes.ts';
import { lastAttempt, otherKinds, type State } from '../../core/task/state.ts';
import { describeAttemptFailure } from './sections.ts';

export const reproductionSchema = z.object({
  status: z.enum(['written', 'question', 'untestable', 'other_kind']),
  kind: otherKindSchema.nullable().default(null).describe('Only with `other_kind`'),
  summary: z.string().max(1000).describe('What you found out; or your question; or why nothing can show it'),
});

/** What is wrong with a submission. The model corrects it at no cost. */
export interface Omissions {
  readonly omissions: readonly string[];
}

export function askToCorrect({ omissions }: Omissions): string {
  return `Not accepted yet. Check this, then submit again:\n- ${omissions.join('\n- ')}`;
}

/** The result of a submission that has nothing to run. Null for one that has. */
export function withoutRun(
  state: State,
  { status, kind, summary }: z.infer<typeof reproductionSchema>,
): Reproduction | Omissions | null {
  switch (status) {
    case 'written':
      return null;
    case 'untestable':
      return { status, reason: summary };
    case 'question':
      return summary.trim() ? { status, question: summary } : { omissions: ['Put your question in `summary`.'] };
    case 'other_kind': {
      const open = otherKinds(state);
      return kind && open.includes(kind)
        ? { status: 'other-kind', kind, reason: summary }
        : {
            omissions: [`\`kind\` must be one that this task has not been yet: ${open.join(', ') || 'none is left'}.`],
          };
    }
  }
}

/** Adds the offer to correct triage's choice, while there is another kind to choose. */
export function withOtherKinds(
  state: State,
  prompts: readonly URL[],
): Pick<Question<unknown>, 'prompts' | 'variables'> {
  const kinds = otherKinds(state).map((kind) => `- \`${kind}\`: ${routeOf(kind).chooseWhen}`);
  return kinds.length > 0
    ? { prompts: [...prompts, new URL('other-kind.md', import.meta.url)], variables: { other_kinds: kinds.join('\n') } }
    : { prompts };
}

/** What earlier runs of the stage left for this one. */
export function earlierTries(state: State): Section[] {
  const corrections = state.corrections.map(({ from, reason }) => `It is not \`${from}\`. ${reason}`);
  return [
    rewriteInstructions(state),
    { tag: 'earlier_runs_showed', text: corrections.join('\n') },
    { tag: 'you_asked', text: state.notes.reproduce?.question },
  ];
}

export function rewriteInstructions(state: State): Section {
  const { cause, ruling } = lastAttempt(state) ?? {};
  const instructions = ruling?.ruling === 'rewrite_test' ? [ruling.reason, ...ruling.conditions] : [];
  const wasThrownOut = cause && (cause.type === 'weak-test' || instructions.length > 0);
  const text = wasThrownOut ? [describeAttemptFailure(cause), ...instructions].join('\n\n') : null;
  return { tag: 'why_the_first_test_was_thrown_out', text };
}
