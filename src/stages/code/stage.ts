import type { Section } from '../../agent/sections.ts';
import type { Coding, Outcome } from '../../domain/outcome.ts';
import type { Kind } from '../../domain/stage.ts';
import { isLateAttempt, lastAttempt } from '../../pipeline/attempts.ts';
import type { StageContext } from '../context.ts';
import {
  describeFrozen,
  describeSetback,
  digest,
  findingsSoFar,
  request,
  unreliableTests,
} from '../shared/sections.ts';
import { pinsOf, startingTree } from '../shared/state.ts';
import { editSession } from './edit-session.ts';
import { applySuggestions } from './suggestions.ts';

/** The page that says what "done" means on each route. */
const GOALS: Partial<Record<Kind, string>> = {
  refactor: 'refactor',
  tests: 'tests',
  docs: 'docs',
  revise: 'revise',
  update: 'update',
};

export async function code(context: StageContext): Promise<Outcome<Coding>> {
  const { task, state, mirror } = context;
  const suggested = await applySuggestions(
    mirror,
    startingTree(state),
    state.from === state.floor ? task.brief.remarks : [],
  );
  const from = suggested.tree;
  const goal = (state.kind && GOALS[state.kind]) ?? (state.frozen ? 'proven' : 'unproven');
  const pages = ['prompt', `goals/${goal}`, ...(isLateAttempt(state) ? ['narrow'] : [])];
  // The frozen tests are shown by themselves, so a first attempt needs no diff.
  const isFresh = from === state.floor && pinsOf(state).start === pinsOf(state).base && state.rebases === 0;

  return editSession(context, {
    from,
    prompts: pages.map((page) => new URL(`${page}.md`, import.meta.url)),
    sections: [
      ...lastSetback(context),
      ...request(task),
      { tag: 'comments_whose_suggestion_is_applied', text: suggested.applied.join(', ') },
      { tag: 'failing_ci_log', text: task.brief.ciLog },
      { tag: 'files_with_conflicts', text: from === state.floor ? state.conflicts.join('\n') : null },
      { tag: 'frozen_tests', text: state.frozen && describeFrozen(state.frozen) },
      {
        tag: 'already_in_the_checkout',
        text: isFresh ? null : await mirror.trees.diff(pinsOf(state).base, from),
        share: 0.15,
      },
      unreliableTests(state),
      ...findingsSoFar(state),
      { tag: 'earlier_attempts', text: [task.brief.tried, digest(state.attempts)].filter(Boolean).join('\n\n') },
    ],
    maxTurns: 60,
  });
}

/** What went wrong comes first, since it is what this attempt is for. */
function lastSetback({ state }: StageContext): Section[] {
  const attempt = lastAttempt(state);
  if (!attempt) return [];
  const { setback, ruling, reflection, candidate } = attempt;
  const isUndone = candidate !== null && candidate.change.tree !== state.from && state.from === state.floor;
  return [
    {
      tag: 'last_attempt_failed',
      text: `${describeSetback(setback)}${isUndone ? '\n\nThat change has been undone.' : ''}`,
    },
    {
      tag: 'arbiter_ruled',
      text: ruling && [ruling.reason, ...ruling.conditions.map((condition) => `- ${condition}`)].join('\n'),
    },
    { tag: 'likely_cause', text: reflection },
    { tag: 'values_at_failure', text: state.notes.debug },
    { tag: 'search_notes', text: state.notes.search },
  ];
}
