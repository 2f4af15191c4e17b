import { posix } from 'node:path';
import { z } from 'zod';
import type { StageContext } from '../../../core/runner/stage.ts';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import { type Benchmark, SEED_VARIABLE } from '../../../core/task/measurements/speed.ts';
import type { Outcome, Reproduction } from '../../../core/task/outcome.ts';
import { pinsOf } from '../../../core/task/state.ts';
import { controllingPaths, executedPaths, namedPaths } from '../../../languages/shell-line.ts';
import { headAndTail } from '../../../lib/format.ts';
import { duration } from '../../../messages/measurements/speed.ts';
import { timeLimitFor } from '../../verify/frozen-runs.ts';
import { askToMeasure, definitionSchema, type Edits, type Try } from '../ask.ts';
import { newSeed, type Run, Runner, secondsToCompare, splitFolder } from './runner.ts';

/** Starting an interpreter takes about half of this. */
const MIN_SECONDS = 0.1;
/** A comparison needs 30 runs at the least, and more on a busy machine. */
const RUNS_TO_FIT = 60;
const MAX_OUTPUT_BYTES = 2000;
const BUILD_TOOL = /^(?:go|cargo|rustc|mvnw?|gradlew?|javac|tsc|cmake|Makefile|g?cc|[cg]\+\+|clang(?:\+\+)?)$/;

const line = z.string().trim().max(1000);
const submissionSchema = definitionSchema.extend({
  files: definitionSchema.shape.files.describe(
    "The benchmark's own files, new or existing. Never the code that it measures",
  ),
  build: line.nullable().default(null).describe('Compiles the code and the benchmark. It runs once, and is not timed'),
  command: line.default('').describe('Runs the benchmark once. Redgreen times it'),
});
type Submission = z.infer<typeof submissionSchema>;

export async function reproduce(context: StageContext): Promise<Outcome<Reproduction>> {
  const { entries } = await context.mirror.trees.files(pinsOf(context.state).startTree);
  const existing = new Set(entries.map(({ path }) => path));
  const limits = `One run on the unchanged code must take from ${duration(MIN_SECONDS)} to ${duration(maxSeconds(context))}.`;
  return askToMeasure(context, {
    prompt: new URL('prompt.md', import.meta.url),
    sections: [{ tag: 'limits', text: limits, need: 'vital' }],
    result: submissionSchema,
    policy: (path) => (existing.has(path) ? 'A benchmark may only add new files.' : null),
    measure: (submitted, edits) => measure(context, submitted, edits),
  });
}

function maxSeconds(context: StageContext): number {
  return Math.min(secondsToCompare(context) / RUNS_TO_FIT, context.task.settings.limits.command_seconds / 2);
}

async function measure(context: StageContext, submitted: Submission, edits: Edits): Promise<Try> {
  const benchmark = { build: submitted.build || null, run: submitted.command };
  const { build, run } = benchmark;
  if (!run) return unusable('`command` is empty. Give the line that runs the benchmark.');
  if (executedPaths(run).some((path) => BUILD_TOOL.test(posix.basename(path)))) {
    return unusable(
      '`command` calls a build tool, which would be timed. Compile in `build`, and run only the program.',
    );
  }
  await using runner = await Runner.open(context, benchmark, edits.tree);
  const failedBuild = await runner.build();
  if (failedBuild) return unusable(`\`${build}\` fails on the unchanged code.`, failedBuild.output);
  const red = await timeOnBase(runner, run, maxSeconds(context));
  if ('status' in red) return red;
  const measurement: Measurement<'speed'> = {
    kind: 'speed',
    base: pinsOf(context.state).base,
    command: build === null ? run : `(${build}) && ${run}`,
    files: await filesToFreeze(context, benchmark, submitted.files, edits),
    benchmark,
    red,
    green: null,
  };
  return { status: 'measured', tree: edits.tree, measurement };
}

/** Runs the benchmark twice without a seed, and twice with one. The quickest run counts, since load only adds time. */
async function timeOnBase(runner: Runner, command: string, max: number): Promise<Measurement<'speed'>['red'] | Try> {
  const runs: Run[] = [];
  const tooSlow = unusable(
    `\`${command}\` takes over ${duration(max)}, so its runs do not fit the task. Give it less work.`,
  );
  for (const seed of [null, newSeed()]) {
    const first = await runner.run(seed, timeLimitFor(max));
    const second = first.exitCode === 0 ? await runner.run(seed, timeLimitFor(max)) : first;
    if (second.exitCode === null) return tooSlow;
    const fault = faultOf(
      seed === null ? `\`${command}\`` : `\`${command}\`, with \`${SEED_VARIABLE}=${seed}\`,`,
      first,
      second,
    );
    if (fault) return fault;
    runs.push(first, second);
  }
  const seconds = Math.min(...runs.map((run) => run.seconds));
  if (seconds > max) return tooSlow;
  if (seconds < MIN_SECONDS) {
    const reason = `\`${command}\` takes only ${duration(seconds)}, which is too little to tell from starting a process. It needs the input that is slow, or more of it.`;
    return { status: 'green', reason };
  }
  const isSeeded = new Set(runs.map(({ digest }) => digest)).size > 1;
  return { seconds, isSeeded, output: headAndTail(runs[0]?.output ?? '', MAX_OUTPUT_BYTES) };
}

function faultOf(subject: string, first: Run, second: Run): Try | null {
  if (second.exitCode !== 0) {
    const when = first.exitCode === 0 ? 'once the files that its first run wrote are removed' : 'on the unchanged code';
    return unusable(`${subject} exits with ${second.exitCode} ${when}. It must exit with 0.`, second.output);
  }
  if (first.output === '') return unusable(`${subject} prints nothing. Print the result, or a hash of all of it.`);
  if (first.digest === second.digest) return null;
  return unusable(
    `${subject} prints something else on each run. Print no times, and seed whatever is random.`,
    `First run:\n${first.output}\n\nSecond run:\n${second.output}`,
  );
}

/** The new files, and those of the repository that were listed or that the commands name. */
async function filesToFreeze(
  { mirror, checkouts }: StageContext,
  { build, run }: Benchmark,
  listed: readonly string[],
  { tree, files }: Edits,
): Promise<Edits['files']> {
  const project = await checkouts.project(tree);
  const pathsIn = (command: string, find: (rest: string) => string[]): string[] => {
    const { folder, rest } = splitFolder(command);
    return find(rest).map((path) => posix.join(folder, path));
  };
  const paths = new Set([
    ...files.map(({ path }) => path),
    ...listed.map((path) => posix.normalize(path.trim())),
    ...pathsIn(run, namedPaths),
    ...pathsIn(build ?? '', (rest) => controllingPaths(rest, project)),
  ]);
  const { entries } = await mirror.trees.files(tree);
  return entries.filter(({ path }) => paths.has(path)).map(({ path, blob }) => ({ path, blob }));
}

function unusable(reason: string, output?: string): Try {
  return { status: 'unusable', reason, output };
}
