import type { StageContext } from '../../core/runner/stage.ts';
import type { FrozenTests } from '../../core/task/evidence.ts';
import { keptChange, pinsOf } from '../../core/task/selectors.ts';
import type { Project } from '../../languages/project.ts';
import { inspect } from '../../stages/guard/inspect.ts';
import { ALL_RULES } from '../../stages/guard/stage.ts';
import { compare } from '../../stages/shared/compare.ts';
import { baselineOf, runnable } from '../../stages/shared/red.ts';
import { type Fault, plain } from '../../stages/verify/faults.ts';
import { stillRed } from '../../stages/verify/proof.ts';
import { regression, type Suite } from '../../stages/verify/suite.ts';

const NEARBY_FILES = 3;

export type Trial =
  | { readonly status: 'green' }
  /** The frozen tests pass, and others no longer do. */
  | { readonly status: 'regressed'; readonly fault: Fault }
  | { readonly status: 'red'; readonly fault: Fault };

/** Runs the frozen tests and those near `path` on a sample. It only picks a winner, and is no evidence. */
export async function tryReplacement(
  context: StageContext,
  project: Project,
  frozen: FrozenTests,
  { tree, path }: { readonly tree: string; readonly path: string },
): Promise<Trial> {
  const { checkouts, state } = context;
  const declaredTests = keptChange(state)?.declaredTests ?? [];
  const [objection] = await inspect(context, { tree, declaredTests }, ALL_RULES);
  if (objection) return { status: 'red', fault: plain(objection) };

  const own = frozen.level === 'test' ? runnable(project, frozen.files) : [];
  const files = own.length > 0 ? [...new Set([...own, ...(await nearby(context, project, path))])] : undefined;
  const whole = await checkouts.baseline(pinsOf(state).base);
  const baseline = whole.exitCode === null && files ? await baselineOf(context, files) : whole;
  // A fresh checkout each time: a cache that goes by size and time would take one sample for the last.
  await using checkout = await checkouts.installed(tree);
  const run = await project.runTests(checkout.sandbox, files);
  if (run.incomplete !== null && run.exitCode !== null) return { status: 'red', fault: plain(run.incomplete) };
  const suite: Suite = { ...compare(baseline, run), gone: [], run, baseline, extent: 'affected', files };

  const red = stillRed(frozen, suite);
  if (red) return { status: 'red', fault: red };
  const fault = await regression(context, suite, []);
  return fault ? { status: 'regressed', fault } : { status: 'green' };
}

/** The test files closest to the source file and the issue, and to whatever an earlier attempt broke. */
async function nearby(context: StageContext, project: Project, path: string): Promise<string[]> {
  const { task, state, mirror } = context;
  const { startTree } = pinsOf(state);
  const paths = (await mirror.trees.files(startTree)).entries.map((entry) => entry.path);
  const among = paths.filter((each) => project.isRunnableTest(each));
  const { title, body } = task.brief;
  const map = await context.codeMap(startTree);
  const ranked = await map.nearestTests({ title, body, among, near: [path], limit: NEARBY_FILES });
  const failures = state.attempts.map(({ cause }) => (cause.type === 'failure' ? cause.failure.detail : ''));
  const broken = among.filter((each) => failures.some((detail) => detail.includes(each)));
  return [...ranked.map((test) => test.path), ...broken.slice(0, NEARBY_FILES)];
}
