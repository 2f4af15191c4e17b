import { takesRecipe } from '../../config/recipe.ts';
import { defineStage, type ProofContext, type StageContext } from '../../core/runner/stage.ts';
import { failed, type Outcome, type Preparation, passed } from '../../core/task/outcome.ts';
import { reproducesFirst } from '../../core/task/routes.ts';
import { pinsOf } from '../../core/task/state.ts';
import { isSlow } from '../shared/base-run.ts';
import { findObstacle, testFilesOf } from '../shared/obstacle.ts';

/** Installs the base commit and runs its tests, so that a broken environment is found before a model writes code. */
export const prepare = defineStage({
  name: 'prepare',
  run,
  headStart: ({ checkouts, state }) => checkouts.startBaseline(pinsOf(state).base),
});

async function run(context: StageContext): Promise<Outcome<Preparation>> {
  const { task, state, mirror, checkouts, saveNotes } = context;
  const mayUseRecipe = takesRecipe(task.settings);
  if (!mayUseRecipe && (state.notes.recipe || state.notes.setupRequest)) {
    await saveNotes(() => ({ recipe: null, setupRequest: null }));
  }
  if (await leavesRunning(context)) return passed('running');
  if (!mayUseRecipe) return prepareBase(context);
  const [{ base }, { round, notes }] = [pinsOf(state), state];
  // `setup` gets one try for each base commit in each round. After that, whatever is still wrong stands.
  if (notes.setupRequest?.base === base && notes.setupRequest.round === round) return prepareBase(context);
  const project = await checkouts.project(base);
  // A recipe is accepted only when tests pass, so a repository without any needs no try.
  if (testFilesOf(project, await mirror.trees.files(base)).length === 0) return prepareBase(context);
  const obstacle = await findObstacle(checkouts, base);
  // A broken build keeps the tests from running, and is then the very problem that a `check` task is about.
  const isExpected = obstacle?.isInstalled && (state.parentKind ?? state.kind) === 'check';
  return obstacle && !isExpected ? passed({ base, round, obstacle }) : prepareBase(context);
}

/**
 * A broken environment nearly always shows in the install or in the first tests. So once a suite has proved slow, the
 * model may start on its test, and this stage runs again beside it.
 */
async function leavesRunning({ task, state, checkouts }: StageContext): Promise<boolean> {
  if (state.isBaselineRunning || !reproducesFirst(state.kind) || 'reproduce' in state.done) return false;
  const { base } = pinsOf(state);
  if ((await checkouts.project(base)).level !== 'test') return false;
  // An error is thrown again, and dealt with, when the results are asked for.
  const baseline = await checkouts.startBaseline(base).catch(() => null);
  return baseline?.outlasts(task.settings.limits.slow_suite_seconds) ?? false;
}

export async function prepareBase({ task, checkouts, state }: ProofContext): Promise<Outcome<'slow' | null>> {
  const baseline = await checkouts.baseline(pinsOf(state).base);
  const nothingPassed = !baseline.tests.some(({ status }) => status === 'passed');
  if (baseline.failureType === 'environment' && nothingPassed) {
    return failed({
      type: 'environment',
      summary: `\`${baseline.command}\` cannot run in the sandbox.`,
      detail: baseline.output,
    });
  }
  return passed(isSlow(baseline, task.settings) ? 'slow' : null);
}
