// Which tests load a package: those that pass as things are, and no longer do once loading it fails.
import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Loading } from '../../../core/task/measurements/upgrade.ts';
import type { TestResult, TestRun } from '../../../core/task/test-run.ts';
import type { FolderUpgrader } from '../../../languages/upgrades.ts';
import { absentFrom } from '../../shared/test-results.ts';
import { copiesOf, directOrAll, sampleOf } from './versions.ts';

/** Test files are run one by one only up to this many, and for this long in all. */
const MAX_SINGLE_FILES = 40;
const MAX_SINGLE_RUNS_MS = 120_000;

/** A tree, and how its tests did. */
export interface TestedTree {
  readonly tree: string;
  readonly run: TestRun;
  /** The files that were run, unless all were. */
  readonly files: readonly string[] | undefined;
}

/** `isWanted` chooses the copies by their version. */
export async function findLoading(
  { checkouts }: ProofContext,
  upgrader: FolderUpgrader,
  { tree, run, files }: TestedTree,
  name: string,
  isWanted: (version: string) => boolean,
): Promise<Loading> {
  const project = await checkouts.project(tree);
  await using checkout = await checkouts.installed(tree);
  const { sandbox } = checkout;
  const copies = directOrAll(copiesOf((await upgrader.installed(sandbox)) ?? [], name)).filter(({ version }) =>
    isWanted(version),
  );
  if (copies.length === 0 || !(await upgrader.breakLoading(sandbox, copies))) return { by: 'unknown' };
  const without = await project.runTests(sandbox, files);
  if (run.level === 'suite') return { by: without.exitCode === 0 ? 'none' : 'run' };
  return compareRuns(passedIn(run), without, (file) => project.runTests(sandbox, [file]));
}

async function compareRuns(
  passing: readonly TestResult[],
  without: TestRun,
  runAlone: (file: string) => Promise<TestRun>,
): Promise<Loading> {
  const stillPassing = passedIn(without);
  // Some runners stop at the first file that does not load, and report nothing of the others.
  const unreported = filesOf(absentFrom(passing, without.tests)).filter(
    (file) => !without.loadFailures.some((failure) => failure.file === file),
  );
  const deadline = performance.now() + MAX_SINGLE_RUNS_MS;
  for (const file of unreported) {
    if (unreported.length > MAX_SINGLE_FILES || performance.now() > deadline)
      return { by: stillPassing.length > 0 ? 'unknown' : 'run' };
    stillPassing.push(...passedIn(await runAlone(file)));
  }
  const loading = lostTests(passing, stillPassing);
  if (loading.length === 0) return { by: 'none' };
  const isUnexplained =
    stillPassing.length === 0 && without.tests.length === 0 && !without.loadFailures.some(({ file }) => file);
  return isUnexplained ? { by: 'run' } : { by: 'tests', tests: loading.length, files: sampleOf(filesOf(loading)) };
}

/** A test whose name differs on each run is not lost, so a file counts only if fewer of its tests pass. */
function lostTests(before: readonly TestResult[], after: readonly TestResult[]): TestResult[] {
  const [old, current] = [Map.groupBy(before, ({ file }) => file), Map.groupBy(after, ({ file }) => file)];
  return absentFrom(before, after).filter(
    ({ file }) => (current.get(file)?.length ?? 0) < (old.get(file)?.length ?? 0),
  );
}

function passedIn({ tests }: TestRun): TestResult[] {
  return tests.filter(({ status }) => status === 'passed');
}

function filesOf(tests: readonly TestResult[]): string[] {
  return [...new Set(tests.flatMap(({ file }) => file ?? []))];
}
