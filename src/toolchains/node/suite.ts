import type { TestRun } from '../../domain/test-run.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { failedBuild, type Part, reportedRun } from '../test-run.ts';
import type { Suite } from '../toolchain.ts';
import { fileArguments, type Invocation, lineToType } from './invocation.ts';
import type { Step } from './plan.ts';
import { runInvocation } from './run-invocation.ts';
import { basesOf, counterpart, filesFor } from './selection.ts';

/** The usual folders for a compiler's output. */
const BUILD_FOLDER = /^\.?(?:dist|build|built|out|lib|compiled|tmp)\b/;

export interface PlannedSuiteOptions {
  /** What a person types to run every test. */
  readonly command: string;
  readonly steps: readonly Step[];
  /** The repository's runnable test files. */
  readonly testFiles: readonly string[];
}

/** Runs a test script step by step, with a report from each runner in it. */
export class PlannedSuite implements Suite {
  readonly level = 'test';
  readonly #options: PlannedSuiteOptions;
  readonly #invocations: readonly Invocation[];

  constructor(options: PlannedSuiteOptions) {
    this.#options = options;
    this.#invocations = options.steps.flatMap((step) => (step.kind === 'tests' ? [step.invocation] : []));
  }

  commandFor(files: readonly string[]): string {
    if (files.length === 0 || this.#invocations.some((it) => this.#runsBuiltTests(it))) return this.#options.command;
    const lines = this.#stepsFor(files).map((step) => {
      if (step.kind === 'tests')
        return lineToType(
          step.invocation,
          fileArguments(step.invocation.runner, filesFor(step.invocation, this.#invocations, files)),
        );
      return step.line.startsWith('npm ') ? step.line : `npx -c ${quote(step.line)}`;
    });
    return lines.join(' && ');
  }

  /** Failed tests do not keep a later runner from running, as they would under `&&`. A failed build does. */
  async run(session: Session, files: readonly string[]): Promise<TestRun> {
    const command = this.commandFor(files);
    const parts: Part[] = [];
    let hasRunTests = false;
    for (const step of this.#stepsFor(files)) {
      const part =
        step.kind === 'tests'
          ? await this.#runTests(session, step.invocation, files)
          : { ...(await session.execute(step.line)), command: step.line, report: { tests: [], loadFailures: [] } };
      const cannotGoOn = step.kind === 'other' && part.exitCode !== 0;
      if (cannotGoOn && !hasRunTests) return failedBuild(command, this.level, part);
      parts.push(part);
      hasRunTests ||= step.kind === 'tests';
      if (cannotGoOn || part.exitCode === null) break;
    }
    return this.#withSourceFiles(reportedRun(command, session.root, parts), files);
  }

  /** For chosen files: the runners that take any of them, and whatever comes before. */
  #stepsFor(files: readonly string[]): readonly Step[] {
    if (files.length === 0) return this.#options.steps;
    const steps = this.#options.steps.filter(
      (step) => step.kind === 'other' || filesFor(step.invocation, this.#invocations, files).length > 0,
    );
    return steps.slice(0, steps.findLastIndex((step) => step.kind === 'tests') + 1);
  }

  async #runTests(session: Session, invocation: Invocation, files: readonly string[]): Promise<Part> {
    const own = filesFor(invocation, this.#invocations, files);
    if (own.length === 0 || !this.#runsBuiltTests(invocation)) return runInvocation(session, invocation, own);
    const built = (await session.list(basesOf(invocation))).filter((path) => /\.[cm]?js$/.test(path));
    return runInvocation(
      session,
      invocation,
      own.map((file) => counterpart(file, built) ?? file),
    );
  }

  /** As in `tsc && node --test dist`, where the runner never sees the files that people edit. */
  #runsBuiltTests(invocation: Invocation): boolean {
    const isOutput = (base: string): boolean =>
      BUILD_FOLDER.test(base) && !this.#options.testFiles.some((file) => `${file}/`.startsWith(`${base}/`));
    return invocation.paths.length > 0 && basesOf(invocation).every(isOutput);
  }

  /** Ids keep the built file's path, which is known in every run. The source of a new test is known only if chosen. */
  #withSourceFiles(run: TestRun, chosen: readonly string[]): TestRun {
    if (!this.#invocations.some((it) => this.#runsBuiltTests(it))) return run;
    const sources = chosen.length > 0 ? chosen : this.#options.testFiles;
    const built = new Set([...run.tests, ...run.loadFailures].map(({ file }) => file));
    const sourceOf = new Map([...built].map((file) => [file, file && counterpart(file, sources)]));
    const withSource = <T extends { file: string | null }>(it: T): T => ({
      ...it,
      file: sourceOf.get(it.file) ?? it.file,
    });
    return { ...run, tests: run.tests.map(withSource), loadFailures: run.loadFailures.map(withSource) };
  }
}
