import { shared } from '../../agent/sections.ts';
import { isLateAttempt } from '../../core/pipeline/attempts.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { CodeResult, Outcome } from '../../core/task/outcome.ts';
import { routeOf } from '../../core/task/routes.ts';
import { pinsOf, standingChallenges, startingTree } from '../../core/task/state.ts';
import { methodFor } from '../measurements/index.ts';
import {
  describeFrozen,
  earlierAttempts,
  lastFailure,
  measured,
  request,
  testAuthorSays,
  testersTests,
} from '../shared/sections.ts';
import { citedCode } from './cited-code.ts';
import { type Editor, editSession } from './edit-session.ts';
import { applySuggestions } from './suggestions.ts';

/** Few, since the coder has the files. */
const CONTEXT_LINES = 4;

export const code = defineStage({ name: 'code', run: (context) => makeChange(context) });

/** `editor` makes the edits in place of the model's tool loop. */
export async function makeChange(context: StageContext, editor?: Editor): Promise<Outcome<CodeResult>> {
  const { task, state, mirror } = context;
  const suggested = await applySuggestions(
    mirror,
    startingTree(state),
    state.attemptBaseTree === state.resetTree ? task.brief.remarks : [],
  );
  const from = suggested.tree;
  const { measurement } = state;
  const goal = state.unproven === null ? (routeOf(state.kind).goal ?? 'proven') : 'unproven';
  const testersFiles = standingChallenges(state).flatMap(({ files }) => files);
  const { checks } = await context.checkouts.plan();
  const promptFiles = [
    'prompt',
    `goals/${goal}`,
    testersFiles.length > 0 && 'challenged',
    checks.length > 0 && 'ci-checks',
    isLateAttempt(state) && 'narrow',
  ].filter(Boolean);
  // The frozen tests are shown by themselves, so a first attempt needs no diff.
  const isFresh = from === state.resetTree && pinsOf(state).start === pinsOf(state).base && state.rebases === 0;

  return editSession(context, {
    from,
    shown: await mirror.trees.withFiles(from, testersFiles),
    prompts: promptFiles.map((page) => new URL(`${page}.md`, import.meta.url)),
    sections: [
      ...lastFailure(state),
      ...request(task),
      { tag: 'comments_whose_suggestion_is_applied', text: suggested.applied.join(', ') },
      { tag: 'failing_ci_log', text: task.brief.ciLog },
      { tag: 'files_with_conflicts', text: from === state.resetTree ? state.conflicts.join('\n') : null },
      { tag: 'frozen_tests', text: state.frozen && describeFrozen(state.frozen), need: 'vital' },
      measured(state),
      ...((measurement && (await methodFor(measurement).briefing?.(context, measurement))) ?? []),
      testAuthorSays(state),
      ...testersTests(state),
      {
        tag: 'already_in_the_checkout',
        text: isFresh ? null : await mirror.trees.diff(pinsOf(state).base, from, [], CONTEXT_LINES),
        share: 0.15,
      },
      { tag: 'base_commit', text: isFresh ? null : pinsOf(state).base },
      ...shared(context.findings()),
      { tag: 'cited_code', text: isFresh ? await citedCode(context) : null, need: 'spare' },
      { tag: 'ci_also_checks', text: checks.join('\n'), need: 'spare' },
      earlierAttempts(task),
    ],
    maxTurns: 60,
    editor,
  });
}
