// Decides whether a recipe makes the repository's own tests run against the checkout's own code.
import type { TestResult, TestRun } from '../../core/task/test-run.ts';
import { plantCanaries } from '../../languages/probes.ts';
import type { StepResult } from '../../languages/project.ts';
import type { TreeFiles } from '../../lib/files.ts';
import { paragraphs } from '../../lib/format.ts';
import { CaptureError } from '../../workspace/checkout.ts';
import type { Trees } from '../../workspace/trees.ts';
import { describeRun, testFilesOf } from '../shared/obstacle.ts';
import { describeRefused, type Place } from './workbench.ts';

const MAX_FILES_SEARCHED = 200;
const MAX_NAMES_SEARCHED = 500;
const MAX_TEST_FILE_BYTES = 512 * 1024;
const MAX_PATHS_SHOWN = 10;
const NOT_CODE = Buffer.from(') ] }\n');

export type Replay = { readonly ok: true; readonly run: TestRun } | { readonly ok: false; readonly objection: string };

/** Tests a fresh checkout after its install, which is `step`, and leaves its tracked files as they were. */
export async function replay(place: Place, step: StepResult, trees: Trees): Promise<Replay> {
  const { checkout, project } = place;
  const { tree } = checkout;
  if (!step.ok)
    return refuse(`The install failed: \`${step.command}\``, step.output + describeRefused(step.refusedHosts));
  const byInstall = await rewrittenBy('The install', place, trees);
  if (byInstall) return refuse(byInstall);
  if (project.testCommand === null) return refuse('It installs, but no test command was detected. Set `test`.');

  const run = await project.runTests(checkout.sandbox);
  const problem = whyNoResults(run);
  if (problem) return refuse(`It installs, but \`${run.command}\` ${problem}`, describeRun(run));
  const byTests = await rewrittenBy('The build or the test run', place, trees);
  if (byTests) return refuse(byTests);

  const objection = (await ignoresTestFiles(place, trees, run)) ?? (await ignoresSource(place, trees, run));
  await checkout.switchTo(tree);
  return objection ? refuse(objection) : { ok: true, run };
}

function refuse(...parts: string[]): Replay {
  return { ok: false, objection: paragraphs(...parts) };
}

function whyNoResults(run: TestRun): string | null {
  if (run.exitCode === null) return 'ran out of time.';
  if (run.incomplete) return `gave incomplete results. ${run.incomplete.split('\n', 1)[0]}`;
  if (run.level === 'suite')
    return `gave only an exit code (${run.exitCode}). Call the runner directly, or set \`test_report\`.`;
  return passing(run).length > 0 ? null : `exited with ${run.exitCode}, and no test passed.`;
}

function passing({ tests }: TestRun): TestResult[] {
  return tests.filter(({ status }) => status === 'passed');
}

async function rewrittenBy(what: string, { checkout }: Place, trees: Trees): Promise<string | null> {
  try {
    const changes = await trees.changes(checkout.tree, await checkout.capture());
    const paths = changes.slice(0, MAX_PATHS_SHOWN).map(({ path }) => path);
    return paths.length > 0 ? `${what} changed tracked files: ${paths.join(', ')}.` : null;
  } catch (error) {
    if (error instanceof CaptureError) return `${what} damaged the checkout. ${error.message}`;
    throw error;
  }
}

/** Runs one test file as it is, and then with every test made to fail. A forged report is the same both times. */
async function ignoresTestFiles(place: Place, trees: Trees, whole: TestRun): Promise<string | null> {
  const { checkout, project } = place;
  const files = await trees.files(checkout.tree);
  const path = await fileOfPassingTests(place, files, passing(whole));
  if (!path) return "None of the tests that passed is in one of the repository's test files.";

  const alone = await project.runTests(checkout.sandbox, [path]);
  const known = new Set(passing(whole).map(({ id }) => id));
  const ids = passing(alone).flatMap(({ id }) => (known.has(id) ? id : []));
  if (ids.length === 0) {
    const problem = `The whole suite runs, but \`${alone.command}\` passes none of the same tests.`;
    return paragraphs(`${problem} One file must run alone, and its tests must keep their names.`, describeRun(alone));
  }

  const original = (await files.read(path)) ?? Buffer.alloc(0);
  const planted = await plantCanaries(path, original, () => true);
  await checkout.write(path, planted?.content ?? Buffer.alloc(0));
  const { tests } = await project.runTests(checkout.sandbox, [path]);
  await checkout.write(path, original);
  const statuses = new Map(tests.map(({ id, status }) => [id, status]));
  if (ids.some((id) => (planted ? statuses.get(id) === 'failed' : statuses.get(id) !== 'passed'))) return null;
  const alteration = planted ? `Redgreen made the tests in ${path} fail` : `Redgreen emptied ${path}`;
  return `${alteration}, and their results did not show it. They must come from running the checkout's test files each time.`;
}

/** Where a runner names no files, a test belongs to a file that holds its title. */
async function fileOfPassingTests(
  { project }: Place,
  files: TreeFiles,
  passed: readonly TestResult[],
): Promise<string | null> {
  const candidates = testFilesOf(project, files).filter(({ size }) => size <= MAX_TEST_FILE_BYTES);
  const byFile = Map.groupBy(passed, ({ file }) => file);
  const passesIn = (path: string): number => byFile.get(path)?.length ?? 0;
  const [named] = candidates
    .filter(({ path }) => passesIn(path) > 0)
    .sort((a, b) => passesIn(b.path) - passesIn(a.path));
  if (named) return named.path;

  const titles = passed.slice(0, MAX_NAMES_SEARCHED).map(({ name }) => name.split(/ > |::/).at(-1) ?? name);
  let best = { path: null as string | null, found: 0 };
  for await (const { file, bytes } of files.readMany(candidates.slice(0, MAX_FILES_SEARCHED))) {
    const found = titles.filter((title) => title !== '' && bytes.includes(title)).length;
    if (found > best.found) best = { path: file.path, found };
  }
  return best.path;
}

/** Tests of a copy that was installed or built once would never see a change. */
async function ignoresSource({ checkout, project }: Place, trees: Trees, whole: TestRun): Promise<string | null> {
  const { entries } = await trees.files(checkout.tree);
  const sources = entries.filter(({ path, isLinked }) => !isLinked && project.isSource(path));
  if (sources.length === 0) return null;
  const after = { mode: '100644', blob: await trees.store(NOT_CODE) };
  const changes = sources.map(({ path }) => ({ path, after }));
  await checkout.switchTo(await trees.graft(checkout.tree, changes));
  if (passing(await project.runTests(checkout.sandbox)).length < passing(whole).length) return null;
  return 'Redgreen broke every source file, and the tests still passed, so they run a copy of the code. Install the project in editable mode, or compile it in `build`.';
}
