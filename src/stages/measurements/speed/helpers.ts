import type { Measurement } from '../../../core/task/measurements/index.ts';

const BENCHMARK_FOLDER = /^(?:.*\/)?_{0,2}bench(?:es|marks?)?_{0,2}\//i;

/** Whether a path lies in the folder of benchmarks that holds this one, where its helpers and inputs are. */
export function isBesideBenchmark({ files }: Measurement<'speed'>, path: string): boolean {
  return files.flatMap((file) => BENCHMARK_FOLDER.exec(file.path) ?? []).some((folder) => path.startsWith(folder));
}
