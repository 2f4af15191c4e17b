import { takesRecipe } from '../../config/recipe.ts';
import { defineStage, type ProofContext, type StageContext } from '../../core/runner/stage.ts';
import type { SetupRequest } from '../../core/task/notes.ts';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/state.ts';
import { findObstacle, testFilesOf } from '../shared/obstacle.ts';

/** Installs the base commit and runs its tests, so that a broken environment is found before a model writes code. */
export const prepare = defineStage({ name: 'prepare', run });

async function run(context: StageContext): Promise<Outcome<SetupRequest | null>> {
  const { task, state, mirror, checkouts, saveNotes } = context;
  if (!takesRecipe(task.settings)) {
    if (state.notes.recipe || state.notes.setupRequest) await saveNotes(() => ({ recipe: null, setupRequest: null }));
    return prepareBase(context);
  }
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

export async function prepareBase({ checkouts, state }: ProofContext): Promise<Outcome<null>> {
  const baseline = await checkouts.baseline(pinsOf(state).base);
  const nothingPassed = !baseline.tests.some(({ status }) => status === 'passed');
  if (baseline.failureType === 'environment' && nothingPassed) {
    return failed({
      type: 'environment',
      summary: `\`${baseline.command}\` cannot run in the sandbox.`,
      detail: baseline.output,
    });
  }
  return passed(null);
}
