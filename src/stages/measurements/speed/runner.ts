import { createHash, randomInt } from 'node:crypto';
import type { ProofContext } from '../../../core/runner/stage.ts';
import { type Benchmark, SEED_VARIABLE } from '../../../core/task/measurements/speed.ts';
import type { Execution } from '../../../languages/project.ts';
import { quote } from '../../../languages/shell-line.ts';
import type { Shell } from '../../../sandbox/types.ts';
import type { Checkout } from '../../../workspace/checkout.ts';

/** One comparison may take this share of a task's minutes. */
const SHARE_OF_TASK = 1 / 5;
const HOUSEKEEPING_MS = 10 * 60_000;
const SHORTEST_SECONDS = 0.001;
/** Every language can hold such a seed in an integer. */
const SEED_LIMIT = 2 ** 31;

/** The time is that between the two blank lines, so it leaves out starting and stopping the sandbox and the services. */
const BETWEEN_BLANK_LINES = 'echo; sh -c "$1"; code=$?; echo; exit $code';
const MARK_BUILT = 'touch "$HOME/.redgreen-built"';
/** Prints each file that it removes. Python's bytecode stays, since compiling it is a build. */
const REMOVE_WRITTEN = `touch "$HOME/.redgreen-now"
find . "$HOME" ! -type d -newer "$HOME/.redgreen-built" ! -newer "$HOME/.redgreen-now" ! -name .redgreen-now \\
  ! -path '*/__pycache__/*.pyc' -print -exec rm -f {} +`;

export interface Run extends Execution {
  readonly seconds: number;
  /** A hash of all that was printed on both streams, of which `output` may be only a part. */
  readonly digest: string;
}

export function secondsToCompare({ task }: ProofContext): number {
  return task.settings.limits.minutes * 60 * SHARE_OF_TASK;
}

export function newSeed(): number {
  return randomInt(1, SEED_LIMIT);
}

/** Splits off a leading `cd`, which must stay in front for a monorepo to choose that project's programs. */
export function splitFolder(line: string): { readonly folder: string; readonly rest: string } {
  const [, folder = '.', rest = line] = /^cd ([\w./@-]+) && (.*)$/s.exec(line) ?? [];
  return { folder, rest };
}

/** Builds and times a benchmark in one checkout. No run finds a file that an earlier run wrote. */
export class Runner implements AsyncDisposable {
  readonly checkout: Checkout;
  readonly #context: ProofContext;
  readonly #benchmark: Benchmark;
  /** Searching a large checkout is slow, so it stops once a run is seen to leave nothing. */
  #mayLeaveFiles = true;

  private constructor(context: ProofContext, benchmark: Benchmark, checkout: Checkout) {
    this.#context = context;
    this.#benchmark = benchmark;
    this.checkout = checkout;
  }

  static async open(context: ProofContext, benchmark: Benchmark, tree: string): Promise<Runner> {
    return new Runner(context, benchmark, await context.checkouts.installed(tree));
  }

  /** Call it before the first run. Returns the build if it failed. */
  async build(): Promise<Execution | null> {
    const { sandbox, tree } = this.checkout;
    const { build } = this.#benchmark;
    const execution = build === null ? null : await (await this.#context.checkouts.project(tree)).run(sandbox, build);
    await this.#script(MARK_BUILT);
    return execution?.exitCode === 0 ? null : execution;
  }

  /** Without a seed, the benchmark runs as it does for a person who types the command. */
  async run(seed: number | null, maxSeconds: number = secondsToCompare(this.#context)): Promise<Run> {
    const { sandbox, tree } = this.checkout;
    const hash = createHash('sha256');
    let first: number | undefined;
    let elapsedMs = 0;
    const onOutput = (chunk: Buffer): void => {
      first ??= performance.now();
      elapsedMs = performance.now() - first;
      hash.update(chunk);
    };
    const env: Record<string, string> = seed === null ? {} : { [SEED_VARIABLE]: String(seed) };
    const watched: Shell = {
      root: sandbox.root,
      home: sandbox.home,
      run: (command) =>
        sandbox.run({ ...command, line: this.#benchmark.run, env: { ...command.env, ...env }, onOutput }),
    };
    const { folder, rest } = splitFolder(this.#benchmark.run);
    const project = await this.#context.checkouts.project(tree, maxSeconds);
    const execution = await project.run(
      watched,
      `cd ${folder} && sh -c ${quote(BETWEEN_BLANK_LINES)} sh ${quote(rest)}`,
    );
    this.#mayLeaveFiles &&= (await this.#script(REMOVE_WRITTEN)) !== '';
    return { ...execution, seconds: Math.max(elapsedMs / 1000, SHORTEST_SECONDS), digest: hash.digest('hex') };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.checkout[Symbol.asyncDispose]();
  }

  async #script(script: string): Promise<string> {
    const { stdout } = await this.checkout.sandbox.run({ argv: ['sh', '-c', script], timeoutMs: HOUSEKEEPING_MS });
    return stdout.toString();
  }
}
