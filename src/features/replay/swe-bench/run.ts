import type { ProgressBar } from '../../../hosts/terminal/screen.ts';
import { MAX_ERRORS_IN_A_ROW, remainingCap } from '../comparison.ts';
import { type Spent, total } from '../journal.ts';
import { runningStages } from '../messages.ts';
import type { Cap, ReplayEnd } from '../types.ts';
import type { Instance } from './instances.ts';
import { describePrediction } from './messages.ts';
import { type Prediction, writePredictions } from './predictions.ts';
import type { Predictor } from './predictor.ts';

export interface Run {
  readonly instances: readonly Instance[];
  readonly file: string;
  /** The lines of the file, by instance. The run adds to them. */
  readonly predictions: Map<string, Prediction>;
  /** The cap for these instances together, including what earlier invocations spent on them. */
  readonly cap: Cap;
}

export interface RunDeps {
  readonly predictor: Pick<Predictor, 'predict' | 'pendingSpend' | 'discard'>;
  readonly bar: Pick<ProgressBar, 'begin' | 'note' | 'print'>;
  readonly signal: AbortSignal;
}

/** Those that have not been tried come first, so that instances which always end in an error block no others. */
export function dueInstances({ instances, predictions }: Run): Instance[] {
  const withStatus = (status?: Prediction['status']): Instance[] =>
    instances.filter(({ instance_id }) => predictions.get(instance_id)?.status === status);
  return [...withStatus(undefined), ...withStatus('unfetched'), ...withStatus('errored')];
}

/** Runs the instances that are not finished, and saves the file after each. */
export async function runInstances(run: Run, deps: RunDeps): Promise<{ end: ReplayEnd; spent: Spent }> {
  const { instances, predictions, file, cap } = run;
  const { predictor, bar } = deps;
  const due = dueInstances(run);
  const charges: Spent[] = instances.flatMap(({ instance_id }) => predictions.get(instance_id)?.spend ?? []);
  for (const instance of due) charges.push(await predictor.pendingSpend(instance));
  const isCapped = (): boolean => !remainingCap(cap, total(charges.map((each) => ({ ...each, usd: each.usd ?? 0 }))));
  // The cap interrupts a task instead of ending it, so that a higher cap continues it.
  const capping = new AbortController();
  const signal = AbortSignal.any([deps.signal, capping.signal]);
  const cutShort = (): { end: ReplayEnd; spent: Spent } => ({
    end: deps.signal.aborted ? 'interrupted' : 'capped',
    spent: total(charges),
  });

  let errorsInARow = 0;
  for (const [index, instance] of due.entries()) {
    if (signal.aborted || isCapped()) return cutShort();
    bar.begin(instances.length - due.length + index, instance.instance_id);
    const prediction = await predictor.predict(instance, {
      signal,
      onProgress: (progress) => bar.note(runningStages(progress)),
      beforeCall: () => void (isCapped() && capping.abort()),
      onCall: async ({ usd, inputTokens, outputTokens }) =>
        void charges.push({ usd, tokens: inputTokens + outputTokens }),
    });
    if (!prediction) return cutShort();
    predictions.set(instance.instance_id, withEarlierSpend(prediction, predictions.get(instance.instance_id)));
    await writePredictions(file, predictions.values());
    await predictor.discard(instance);
    bar.print(describePrediction(prediction));
    errorsInARow = prediction.status === 'errored' ? errorsInARow + 1 : 0;
    if (errorsInARow === MAX_ERRORS_IN_A_ROW) break;
  }
  return { end: dueInstances(run).length > 0 ? 'errored' : 'finished', spent: total(charges) };
}

function withEarlierSpend(prediction: Prediction, earlier: Prediction | undefined): Prediction {
  if (!earlier) return prediction;
  const minutes = earlier.spend.minutes + prediction.spend.minutes;
  return { ...prediction, spend: { ...total([earlier.spend, prediction.spend]), minutes } };
}
