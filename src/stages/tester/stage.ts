import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Evidence, Review } from '../../core/task/evidence.ts';
import type { Outcome } from '../../core/task/outcome.ts';
import { changeOf } from '../../core/task/state.ts';
import { runGate } from '../shared/gate.ts';
import { describeRed } from '../shared/sections.ts';

export const tester = defineStage({ name: 'tester', run });

function run(context: StageContext): Promise<Outcome<Review>> {
  const { state } = context;
  const evidence = state.candidate?.evidence;
  const failure = state.candidate?.verdicts.verify;
  const declared = changeOf(state).declaredTests.map(({ id, reason }) => `${id}: ${reason}`);
  const unguarded = evidence?.unguarded.map(({ path, line }) => `${path}:${line}`);
  return runGate(
    context,
    [new URL('prompt.md', import.meta.url)],
    [
      { tag: 'what_redgreen_ran', text: evidence ? describe(evidence) : `${failure?.summary}\n\n${failure?.note}` },
      { tag: 'declared_test_changes', text: declared.join('\n') },
      { tag: 'tests_that_fail_as_they_were', text: evidence?.rewritten.join('\n') },
      { tag: 'tests_gone_or_skipped', text: evidence?.removed.join('\n') },
      {
        tag: 'unguarded_hunks',
        text: unguarded?.join('\n') || 'None found. Only whole hunks were tried, not each condition.',
      },
    ],
  );
}

function describe({ proof, command, extent, passed, added, incomplete }: Evidence): string {
  const run =
    extent === 'none'
      ? 'No test could be run.'
      : extent === 'exit-code'
        ? `${command} exits with 0.`
        : `${command}: ${passed} pass, ${incomplete ? 'and the results are incomplete' : 'none broken'}.`;
  switch (proof.status) {
    case 'proven': {
      const { tests, output } = proof.frozen;
      const failures = tests.length > 0 ? tests.map(describeRed) : [output];
      const others = added.filter((name) => !tests.some((test) => test.name === name));
      const passing = others.length > 0 ? [`New tests that pass without it too: ${others.join('; ')}`] : [];
      return [run, 'These pass with the change, and without it fail like this:', ...failures, ...passing].join('\n\n');
    }
    case 'unproven':
      return `${run}\nThe change is unproven, and the pull request says so: ${proof.reason}`;
    case 'not-needed':
      return `${run}\nThis kind of change needs no failing test. New tests: ${added.join('; ') || 'none'}`;
  }
}
