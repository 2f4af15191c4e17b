// Runs the tests that the tester wrote, on the change and on the base commit.
import type { ProofContext } from '../../core/runner/stage.ts';
import type { Challenge, RedTest } from '../../core/task/evidence.ts';
import { changeOf, pinsOf, requiredEvidence } from '../../core/task/state.ts';
import type { FailureType, TestResult, TestRun } from '../../core/task/test-run.ts';
import { findTests, type TestDefinition } from '../../languages/probes.ts';
import type { Project } from '../../languages/project.ts';
import { linesOf } from '../../workspace/trees.ts';
import { runnable } from '../shared/base-run.ts';
import { whatIsMissing } from '../shared/missing-names.ts';
import { splitTests } from '../shared/test-hunks.ts';
import { isTitled } from '../shared/test-results.ts';

/** Any other failure means that the test is broken, or cannot run here. */
const FAILS_ON_BEHAVIOUR: readonly (FailureType | undefined)[] = ['assertion', 'runtime', 'timeout'];

export type TestFile = Challenge['files'][number];

export interface OwnTest extends RedTest {
  readonly file: string | null;
  readonly result: 'green-on-both' | 'red-to-green' | 'regression' | 'red-on-both';
}

/** Tests that cannot load, are skipped or fail only now and then are left out. */
export async function runOwnTests(
  context: ProofContext,
  project: Project,
  files: readonly TestFile[],
): Promise<OwnTest[]> {
  const {
    mirror: { trees },
    checkouts,
    state,
  } = context;
  const paths = runnable(project, files);
  if (paths.length === 0) return [];
  const [{ base }, { tree }] = [pinsOf(state), changeOf(state)];
  const runOn = async (target: string): Promise<TestResult[]> => {
    await using checkout = await checkouts.installed(await trees.withFiles(target, files));
    return resultsOf(await project.runTests(checkout.sandbox, paths), paths);
  };

  // An exit code would also count the change's own red tests, so those stay out of the base commit's run.
  const baseTree = project.level === 'test' ? (await splitTests(trees, project, base, tree)).tree : base;
  const [onChange, onBase] = await bothRuns(
    checkouts.areIsolated,
    () => runOn(tree),
    () => runOn(baseTree),
  );
  const again = onChange.some(({ status }) => status === 'failed') ? await runOn(tree) : onChange;
  const usable: TestResult[] = [];
  for (const test of onChange) {
    const isSteady = again.some(({ id, status }) => id === test.id && status === test.status);
    if (isSteady && (test.status === 'passed' || (await failsOnBehaviour(context, test, files)))) usable.push(test);
  }

  const tests = usable.map(({ id, name, file, status, failure }): OwnTest => {
    const wasGreen = onBase.some((test) => test.id === id && test.status === 'passed');
    const result =
      status === 'passed' ? (wasGreen ? 'green-on-both' : 'red-to-green') : wasGreen ? 'regression' : 'red-on-both';
    return { id, name, file, result, message: failure?.message ?? '' };
  });
  // A change that must keep all behaviour cannot be asked to fix any.
  return requiredEvidence(state) === 'red-to-green' ? tests : tests.filter(({ result }) => result !== 'red-on-both');
}

/** Settles only when both have ended, so that an error leaves no sandbox open. */
async function bothRuns<T>(atOnce: boolean, first: () => Promise<T>, second: () => Promise<T>): Promise<[T, T]> {
  if (!atOnce) return [await first(), await second()];
  const runs = [first(), second()] as const;
  await Promise.allSettled(runs);
  return Promise.all(runs);
}

/** A command that gives only an exit code counts as one test. */
function resultsOf({ level, tests, exitCode, failureType, output }: TestRun, paths: readonly string[]): TestResult[] {
  if (level === 'test') return tests.filter(({ file }) => file !== null && paths.includes(file));
  if (exitCode === null) return [];
  const name = paths.join(', ');
  const failure = exitCode === 0 ? null : { type: failureType ?? 'runtime', message: output };
  return [{ id: name, name, file: paths[0] ?? null, status: failure ? 'failed' : 'passed', failure }];
}

async function failsOnBehaviour(
  context: ProofContext,
  { failure }: TestResult,
  files: readonly TestFile[],
): Promise<boolean> {
  if (!failure || !FAILS_ON_BEHAVIOUR.includes(failure.type)) return false;
  const written = files.map(({ path, content }) => ({ path, hunks: [content] }));
  return (
    (await whatIsMissing(context, written, { failures: failure.message, namesFrom: changeOf(context.state).tree })) ===
    null
  );
}

export function isFailing({ result }: OwnTest): boolean {
  return result === 'regression' || result === 'red-on-both';
}

/**
 * Cuts the files down to the wanted tests, without those whose body is among `knownBodies`. Fixtures stay, unless no
 * test does.
 */
export async function keepOnly(
  project: Project,
  files: readonly TestFile[],
  wanted: readonly OwnTest[],
  knownBodies: ReadonlySet<string>,
): Promise<TestFile[]> {
  const kept: TestFile[] = [];
  for (const { path, content } of files.filter((file) => project.isRunnableTest(file.path))) {
    const own = wanted.filter(({ file }) => file === path || project.level === 'suite');
    const all = await findTests(path, Buffer.from(content));
    const definitions = all.filter((test) => !all.some((outer) => outer.start < test.start && test.end <= outer.end));
    const defines = ({ title }: TestDefinition, test: OwnTest): boolean => title !== null && isTitled(test, title);
    const hasUntitled = own.some((test) => !definitions.some((definition) => defines(definition, test)));
    const isWanted = (definition: TestDefinition): boolean => {
      const isKnown = knownBodies.has(definition.body);
      // Tests that share a body may still differ in the rows of a table, and then their titles are computed or repeat.
      if (definition.title === null) return hasUntitled;
      const cases = own.filter((test) => project.level === 'suite' || defines(definition, test));
      return cases.length > (isKnown ? 1 : 0);
    };
    const unwanted = definitions.filter((definition) => !isWanted(definition));
    const hasTests = definitions.length > 0 ? unwanted.length < definitions.length : own.length > 0;
    if (hasTests) kept.push({ path, content: withoutLines(content, unwanted) });
  }
  return kept.length > 0 ? [...kept, ...files.filter(({ path }) => !project.isRunnableTest(path))] : [];
}

/** Each test takes the blank lines above it along. */
function withoutLines(content: string, tests: readonly TestDefinition[]): string {
  const lines = linesOf(Buffer.from(content)).map(String);
  const isBlank = (from: number, to: number): boolean => lines.slice(from, to).join('').trim() === '';
  return lines.filter((_, row) => !tests.some(({ start, end }) => row < end && isBlank(row, start))).join('');
}
