import type { TestRun } from '../../core/task/test-run.ts';
import type { ReplayFailure } from './types.ts';

/** What a change must achieve, by test id. Both lists are empty where the tests give only an exit code. */
export interface HiddenTests {
  /** They fail on the base commit, and pass with the real fix. */
  readonly failToPass: readonly string[];
  /** They pass with and without it. */
  readonly passToPass: readonly string[];
  /** The run with the real fix. */
  readonly green: Pick<TestRun, 'level' | 'exitCode'>;
}

export interface Runs {
  readonly base: TestRun;
  /** On the base commit with the real fix's tests. */
  readonly red: TestRun;
  /** On the real fix. */
  readonly green: TestRun;
  /** The files in which the real fix changed tests. */
  readonly testFiles: readonly string[];
}

function passing({ tests }: TestRun): Set<string> {
  return new Set(tests.filter(({ status }) => status === 'passed').map(({ id }) => id));
}

/** Null unless the real fix takes tests from red to green. */
export function hiddenTests({ base, red, green, testFiles }: Runs): HiddenTests | null {
  if (red.exitCode === 0 || red.exitCode === null || green.exitCode === null) return null;
  if (green.level === 'suite') return green.exitCode === 0 ? { failToPass: [], passToPass: [], green } : null;

  const [onBase, onRed] = [passing(base), new Map(red.tests.map(({ id, status }) => [id, status]))];
  const hasNotLoaded = red.loadFailures.length > 0 || red.tests.length === 0;
  const passed = green.tests.filter(({ status }) => status === 'passed');
  // A test that lives in the fix's own code, such as a doctest, is absent too, and no other change could have it.
  const mended = passed.filter(({ id, file }) =>
    onRed.has(id)
      ? onRed.get(id) === 'failed'
      : hasNotLoaded && !onBase.has(id) && (file === null || testFiles.includes(file)),
  );
  const ids = new Set(mended.map(({ id }) => id));
  const kept = [
    ...passing(green)
      .intersection(onBase.union(passing(red)))
      .difference(ids),
  ];
  return ids.size > 0 ? { failToPass: [...ids], passToPass: kept, green } : null;
}

/** Null when the run meets the hidden tests. A test that is skipped or absent has not passed. */
export function failureOf(
  { failToPass: mended, passToPass: kept, green }: HiddenTests,
  run: TestRun,
): ReplayFailure | null {
  if (run.exitCode === null) return { type: 'timeout' };
  if (run.incomplete) return { type: 'incomplete', summary: run.incomplete };
  const passed = passing(run);
  const [unmended = [], broken = []] = [mended, kept].map((ids) => ids.filter((id) => !passed.has(id)));
  if (unmended.length > 0) return { type: 'hidden', tests: unmended };
  if (broken.length > 0) return { type: 'broken', tests: broken };
  return green.exitCode === 0 && run.exitCode !== 0 ? { type: 'exit', code: run.exitCode } : null;
}
