// Runs a flaky test under a condition, in a real checkout.
import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Condition } from '../../../core/task/measurements/flaky.ts';
import type { TestResult, TestRun } from '../../../core/task/test-run.ts';
import type { Project } from '../../../languages/project.ts';
import type { Shell } from '../../../sandbox/types.ts';
import type { Repeater, Sample, Sampler } from './sampling.ts';

/** The parts of `limits.minutes` that one search for failures may take, and the runs of one change. */
const TIME_SHARES = { search: 0.15, proof: 0.35 } as const;
/** Stands for the tests of a command that gives only an exit code. */
const EXIT_CODE = 'exit code';
const MAX_BUSY_LOOPS = 16;
/** Starts two busy loops for each core, and then the command. Each loop ends when the command does. */
const UNDER_LOAD = `loops=$(($(nproc) * 2)); [ "$loops" -le ${MAX_BUSY_LOOPS} ] || loops=${MAX_BUSY_LOOPS}
while [ $((loops -= 1)) -ge 0 ]; do while kill -0 $$; do :; done >/dev/null 2>&1 & done
exec "$@"`;

/** What is run, and whose results count. */
export interface Subject {
  readonly testFiles: readonly string[];
  /** Empty where the command gives only an exit code. */
  readonly tests: readonly Omit<TestResult, 'status' | 'failure'>[];
  readonly maxSeconds: number;
}

export function secondsFor({ task }: ProofContext, work: keyof typeof TIME_SHARES): number {
  return task.settings.limits.minutes * 60 * TIME_SHARES[work];
}

/** The time starts now. */
export function samplerOf<Variant>(seconds: number, open: Sampler<Variant>['open']): Sampler<Variant> {
  const deadline = performance.now() / 1000 + seconds;
  return { open, random: Math.random, secondsLeft: () => deadline - performance.now() / 1000 };
}

export async function openRepeater(
  { checkouts }: ProofContext,
  tree: string,
  subject: Subject,
  condition: Condition,
): Promise<Repeater> {
  const project = await checkouts.project(tree, condition.scope === 'suite' ? undefined : subject.maxSeconds);
  const checkout = await checkouts.installed(tree);
  const shell = repeatingShell(checkout.sandbox, condition);
  return {
    runOnce: async (seed) =>
      sampleOf(await project.runTests(shell, ...choiceOf(subject, condition, seed)), subject, condition),
    [Symbol.asyncDispose]: () => checkout[Symbol.asyncDispose](),
  };
}

/** The arguments for `Project.commandFor`. */
export function choiceOf(
  { testFiles, tests }: Subject,
  { scope, isShuffled }: Condition,
  seed?: number,
): Parameters<Project['commandFor']> {
  const selected =
    scope === 'tests' ? tests.map((test) => ({ ...test, status: 'passed' as const, failure: null })) : [];
  return [scope === 'suite' ? [] : testFiles, selected, isShuffled ? seed : undefined];
}

/** Keeps hundreds of like commands out of the transcript. Only those that a person could type get the load. */
function repeatingShell(shell: Shell, { isLoaded }: Condition): Shell {
  return {
    root: shell.root,
    home: shell.home,
    run: ({ line, argv, ...command }) =>
      shell.run({ ...command, argv: line && isLoaded ? ['sh', '-c', UNDER_LOAD, 'sh', ...argv] : argv }),
  };
}

/**
 * A hang, a crash or a failed hook that no test is blamed for counts against them all. In the whole suite it may be
 * another file's, so there it counts only against the tests that it kept from passing.
 */
export function sampleOf(run: TestRun, { tests, testFiles }: Subject, { scope }: Pick<Condition, 'scope'>): Sample {
  if (tests.length === 0) {
    const [passed, failed] = run.exitCode === 0 ? [[EXIT_CODE], []] : [[], [EXIT_CODE]];
    return { passed, failed, isEmpty: false, output: run.output };
  }
  const ids = tests.map(({ id }) => id);
  const own = run.tests.filter(({ id }) => ids.includes(id));
  const idsThat = (wanted: TestResult['status']): string[] => own.flatMap((it) => (it.status === wanted ? it.id : []));
  const [passed, failed, breakage] = [idsThat('passed'), idsThat('failed'), breakageOf(run, testFiles)];
  const isEmpty = passed.length + failed.length === 0;
  if (failed.length > 0 || breakage === null) {
    return { passed, failed, isEmpty, output: own.find(({ failure }) => failure)?.failure?.message ?? '' };
  }
  const spared = scope === 'suite' ? passed : [];
  return { passed: spared, failed: ids.filter((id) => !spared.includes(id)), isEmpty, output: breakage };
}

/** What went wrong with these files outside any test. Null if nothing did. */
export function breakageOf(run: TestRun, files: readonly string[]): string | null {
  const isOwn = ({ file }: { readonly file: string | null }): boolean => file === null || files.includes(file);
  const hook = run.tests.find((test) => test.failure && test.name.endsWith('(hook)') && isOwn(test))?.failure;
  return (
    run.incomplete ?? (run.loadFailures.find(isOwn) ?? hook)?.message ?? (run.exitCode === null ? run.output : null)
  );
}
