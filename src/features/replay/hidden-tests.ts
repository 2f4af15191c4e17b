import type { TestRun } from '../../core/task/test-run.ts';
import type { ReplayFailure } from './types.ts';

/**
 * The tests that a change must pass, by id. Both lists are empty if the test command reports only an exit code.
 * A hidden test that calls a name which only the real fix defines will fail even a correct change.
 */
export interface HiddenTests {
  /** They fail on the base commit, and pass with the real fix. */
  readonly failToPass: readonly string[];
  /** They pass with and without it. */
  readonly passToPass: readonly string[];
  /** The run with the real fix. */
  readonly green: Pick<TestRun, 'level' | 'exitCode'>;
}

export interface CaseRuns {
  readonly base: TestRun;
  /** The run on the base commit, with the real fix's tests. */
  readonly red: TestRun;
  /** The run on the real fix. */
  readonly green: TestRun;
  /** The files in which the real fix changed tests. */
  readonly testFiles: readonly string[];
}

function passing({ tests }: TestRun): Set<string> {
  return new Set(tests.filter(({ status }) => status === 'passed').map(({ id }) => id));
}

/** Returns null unless the real fix takes tests from red to green. */
export function hiddenTests({ base, red, green, testFiles }: CaseRuns): HiddenTests | null {
  if (red.exitCode === 0 || red.exitCode === null || green.exitCode === null) return null;
  if (green.level === 'suite') return green.exitCode === 0 ? { failToPass: [], passToPass: [], green } : null;

  const [onBase, onRed] = [passing(base), new Map(red.tests.map(({ id, status }) => [id, status]))];
  const hasNotLoaded = red.loadFailures.length > 0 || red.tests.length === 0;
  const passed = green.tests.filter(({ status }) => status === 'passed');
  // A test inside the fix's own code, such as a doctest, does not count: no other change could contain it.
  const fixed = passed.filter(({ id, file }) =>
    onRed.has(id)
      ? onRed.get(id) === 'failed'
      : hasNotLoaded && !onBase.has(id) && (file === null || testFiles.includes(file)),
  );
  const ids = new Set(fixed.map(({ id }) => id));
  const passToPass = [
    ...passing(green)
      .intersection(onBase.union(passing(red)))
      .difference(ids),
  ];
  return ids.size > 0 ? { failToPass: [...ids], passToPass, green } : null;
}

/** Returns null if the run passes the hidden tests. A test that is skipped or absent has not passed. */
export function failureOf({ failToPass, passToPass, green }: HiddenTests, run: TestRun): ReplayFailure | null {
  if (run.exitCode === null) return { type: 'timeout' };
  if (run.incomplete) return { type: 'incomplete', summary: run.incomplete };
  const passed = passing(run);
  const [unfixed = [], broken = []] = [failToPass, passToPass].map((ids) => ids.filter((id) => !passed.has(id)));
  if (unfixed.length > 0) return { type: 'hidden', tests: unfixed };
  if (broken.length > 0) return { type: 'broken', tests: broken };
  return green.exitCode === 0 && run.exitCode !== 0 ? { type: 'exit', code: run.exitCode } : null;
}
