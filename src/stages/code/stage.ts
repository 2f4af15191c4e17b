import { isLateAttempt } from '../../core/pipeline/attempts.ts';
import type { Coding, Outcome } from '../../core/task/outcome.ts';
import type { Kind } from '../../core/task/stage.ts';
import { guidedCode } from '../../features/guided/code.ts';
import { inMode } from '../../features/guided/mode.ts';
import type { StageContext } from '../context.ts';
import {
  describeFrozen,
  earlierAttempts,
  findingsSoFar,
  lastFailure,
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
  // A document's task comes here only with a conflict that is not the document's own.
  document: 'update',
  revise: 'revise',
  update: 'update',
};

export function code(context: StageContext): Promise<Outcome<Coding>> {
  if (context.services.coder) return explore(context);
  return inMode(
    context,
    () => guidedCode(context),
    () => explore(context),
  );
}

async function explore(context: StageContext): Promise<Outcome<Coding>> {
  const { task, state, mirror } = context;
  const suggested = await applySuggestions(
    mirror,
    startingTree(state),
    state.attemptBaseTree === state.resetTree ? task.brief.remarks : [],
  );
  const from = suggested.tree;
  const goal = (state.kind && GOALS[state.kind]) ?? (state.frozen ? 'proven' : 'unproven');
  const pages = ['prompt', `goals/${goal}`, ...(isLateAttempt(state) ? ['narrow'] : [])];
  // The frozen tests are shown by themselves, so a first attempt needs no diff.
  const isFresh = from === state.resetTree && pinsOf(state).start === pinsOf(state).base && state.rebases === 0;

  return editSession(context, {
    from,
    prompts: pages.map((page) => new URL(`${page}.md`, import.meta.url)),
    sections: [
      ...lastFailure(state),
      ...request(task),
      { tag: 'comments_whose_suggestion_is_applied', text: suggested.applied.join(', ') },
      { tag: 'failing_ci_log', text: task.brief.ciLog },
      { tag: 'files_with_conflicts', text: from === state.resetTree ? state.conflicts.join('\n') : null },
      { tag: 'frozen_tests', text: state.frozen && describeFrozen(state.frozen), need: 'vital' },
      {
        tag: 'already_in_the_checkout',
        text: isFresh ? null : await mirror.trees.diff(pinsOf(state).base, from),
        share: 0.15,
      },
      unreliableTests(state),
      ...findingsSoFar(state),
      earlierAttempts(task),
    ],
    maxTurns: 60,
  });
}
