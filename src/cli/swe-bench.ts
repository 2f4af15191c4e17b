import { resolve } from 'node:path';
import { runnerDeps } from '../app/task-runtime.ts';
import { localVariables } from '../config/env-file.ts';
import { readEnvironment } from '../config/environment.ts';
import { readTextFile } from '../config/text-file.ts';
import { predictAll, preview, requireSameConditions } from '../features/replay/swe-bench/command.ts';
import { chooseInstances, parseInstances } from '../features/replay/swe-bench/instances.ts';
import { describeScore } from '../features/replay/swe-bench/messages.ts';
import { parsePredictions } from '../features/replay/swe-bench/predictions.ts';
import { parseReport, score } from '../features/replay/swe-bench/score.ts';
import { fromClones, fromGitHub } from '../features/replay/swe-bench/sources.ts';
import { UsageError } from '../lib/usage-error.ts';
import { openLocalRuntime, settingsFrom } from './local.ts';
import { catalogWith, type ReplayOptions, readChoices, requirePrices } from './replay.ts';

const MAX_FILE_BYTES = 256 * 1024 * 1024;

export interface SweBenchOptions extends ReplayOptions {
  readonly tasks?: string;
  readonly predictions?: string;
  readonly instance?: readonly string[];
  readonly clones?: string;
  readonly settings?: string;
  readonly report?: string;
}

/** Writes predictions for tasks in SWE-bench's format, or compares them with the harness's report. */
export async function sweBench(
  revs: readonly string[],
  options: SweBenchOptions,
  signal: AbortSignal,
): Promise<number> {
  const { tasks, predictions, report } = options;
  if (revs.length > 0) throw new UsageError('Name commits or give --tasks, not both. Choose tasks with --instance.');
  if (!predictions?.endsWith('.jsonl')) throw new UsageError('Give --predictions a file name that ends in .jsonl.');
  if (tasks) return await predict({ ...options, tasks, predictions }, signal);
  if (!report) throw new UsageError('Give --tasks to write the predictions, or --report to compare them with it.');
  const scored = score(parsePredictions(readInput(predictions), predictions), parseReport(readInput(report), report));
  console.log(options.json ? JSON.stringify(scored) : describeScore(scored));
  return 0;
}

async function predict(
  options: SweBenchOptions & Record<'tasks' | 'predictions', string>,
  signal: AbortSignal,
): Promise<number> {
  const { models, count, ...choices } = readChoices([], options);
  if (models.length > 1) throw new UsageError("A file holds one model's predictions. Run each --model with its own.");
  const ids = (options.instance ?? []).flatMap((list) => list.split(',')).map((id) => id.trim());
  const chosen = chooseInstances(parseInstances(readInput(options.tasks), options.tasks), ids);
  const instances = options.count === undefined ? chosen : chosen.slice(0, count);
  const source = options.clones === undefined ? fromGitHub : fromClones(options.clones, instances);
  const file = resolve(options.predictions);
  const earlier = parsePredictions(readTextFile(file, file, MAX_FILE_BYTES) ?? '', file);

  const variables = localVariables(process.env);
  const [environment, catalog] = [readEnvironment(variables), catalogWith(models, variables)];
  const agentFiles =
    options.settings === undefined ? [] : [{ name: options.settings, text: readInput(options.settings) }];
  const settings = settingsFrom(agentFiles, environment, catalog);
  if (choices.cap.usd !== null) requirePrices(catalog, models, Object.values(settings.models));
  const request = {
    ...choices,
    instances,
    source,
    file,
    settings,
    predictions: new Map(earlier.map((prediction) => [prediction.instance_id, prediction])),
    model: models[0] ?? null,
    name: `redgreen-${catalog.primary.name.replaceAll(/[^\w.-]/g, '-')}`,
  };
  if (choices.isFresh) for (const { instance_id } of instances) request.predictions.delete(instance_id);
  requireSameConditions(request);
  if (choices.mode !== 'run') return preview(request);
  await using runtime = await openLocalRuntime(variables, environment, catalog);
  return await predictAll(request, runnerDeps(runtime, environment, catalog), signal);
}

function readInput(file: string): string {
  if (/\.(parquet|arrow)$/i.test(file)) throw new UsageError(`${file} is not JSON. Export it with Dataset.to_json.`);
  const text = readTextFile(file, file, MAX_FILE_BYTES);
  if (text === null) throw new UsageError(`${file} is not a file. Check the path.`);
  return text;
}
