// What `redgreen replay --tasks` does once its options are checked.

import { ProgressBar } from '../../../hosts/terminal/screen.ts';
import { UsageError } from '../../../lib/usage-error.ts';
import type { LearningDeps } from '../../learning/context.ts';
import { EXIT_CODES, type ReplayChoices } from '../command.ts';
import { runPreview, runSummary, type Standing } from './messages.ts';
import { writePredictions } from './predictions.ts';
import { conditionsOf, Predictor, type PredictorSetup, sharedConditions } from './predictor.ts';
import { type Run, runInstances } from './run.ts';

type Request = Run & PredictorSetup & Pick<ReplayChoices, 'isFresh' | 'isJson'>;

/** Prints where each instance stands. It opens no database, so it also works beside a run. */
export function preview(request: Request): number {
  console.log(request.isJson ? JSON.stringify({ instances: standingsOf(request) }) : runPreview(standingsOf(request)));
  return EXIT_CODES.finished;
}

/** Runs the pipeline on the instances, and writes a prediction for each. Returns the exit code. */
export async function predictAll(request: Request, deps: LearningDeps, signal: AbortSignal): Promise<number> {
  const { instances, predictions, file, isFresh, isJson } = request;
  const predictor = new Predictor(deps, request);
  // A file that cannot be written must be found before anything is spent.
  await writePredictions(file, predictions.values());
  if (isFresh) for (const instance of instances) await predictor.discard(instance);
  const bar = new ProgressBar(process.stderr, instances.length);
  const { end, spent } = await runInstances(request, { predictor, bar, signal }).finally(() => bar.clear());
  const standings = standingsOf(request);
  const json = { status: end, predictions: file, instances: standings, spend: spent };
  console.log(isJson ? JSON.stringify(json) : runSummary(standings, file, spent, end));
  return EXIT_CODES[end];
}

/** A file is scored as one run. A task that did not finish may be tried again with other settings. */
export function requireSameConditions(request: Request): void {
  const { instances, predictions, file } = request;
  const finished = new Map([...predictions].filter(([, { status }]) => status === 'finished'));
  const differing =
    [...finished.values()].find(({ conditions }) => !conditions.startsWith(sharedConditions(request))) ??
    instances.find((instance) => {
      const earlier = finished.get(instance.instance_id);
      return earlier && earlier.conditions !== conditionsOf(instance, request);
    });
  if (!differing) return;
  throw new UsageError(
    `${file} has ${differing.instance_id} from another model, task or settings. Name another file, or run that task again with --fresh.`,
  );
}

function standingsOf({ instances, predictions }: Run): Standing[] {
  return instances.map(({ instance_id, repo, base_commit }) => {
    const { status = 'due', proof = null } = predictions.get(instance_id) ?? {};
    return { instance_id, repo, base_commit, status, proof };
  });
}
