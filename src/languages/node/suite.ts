import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { TestRun } from '../../core/task/test-run.ts';
import type { Suite } from '../language.ts';
import type { NamedTest } from '../selection.ts';
import type { Session } from '../session.ts';
import { literal } from '../shell-line.ts';
import { type CommandRun, failedBuild, reportedRun } from '../test-run.ts';
import { lineWithInstalledPrograms } from './arguments.ts';
import { callsFor, choiceArguments, type Invocation, lineToType, type RunnerCall } from './invocation.ts';
import type { PlanStep } from './plan.ts';
import { runCalls } from './run-calls.ts';

/** The usual folders for a compiler's output. */
const BUILD_FOLDER = /^\.?(?:dist|build|built|out|lib|compiled|tmp)\b/;
/** A step may be a call of `npm run`, which npm refuses where `devEngines` names another package manager. */
const ANY_MANAGER = { npm_config_force: 'true', npm_config_loglevel: 'error' };

export interface PlannedSuiteOptions {
  /** What a person types to run every test. */
  readonly command: string;
  readonly manager: string;
  readonly steps: readonly PlanStep[];
  /** The repository's runnable test files. */
  readonly testFiles: readonly string[];
}

/** The chosen files that are assigned to one invocation. */
export interface Share {
  /** Files that are passed to the runner by name. */
  readonly named: readonly string[];
  /** Files that only the runner's configuration may select. Passing them by name would force them to run. */
  readonly unsure: readonly string[];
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

  commandFor(files: readonly string[], tests: readonly NamedTest[] = [], seed?: number): string {
    const { manager } = this.#options;
    if (files.length === 0 || this.#invocations.some((it) => this.#runsBuiltTests(it))) return this.#options.command;
    const shares = shareFiles(this.#invocations, files);
    const others = this.#options.testFiles.filter((file) => !files.includes(file));
    const isShared = [...shares.values()].filter(({ named }) => named.length > 0).length > 1;
    const lines = this.#stepsFor(files, shares).flatMap((step) => {
      if (step.kind === 'other')
        return step.line.startsWith('npm ') ? step.line : lineWithInstalledPrograms(manager, step.line);
      const { allowNoTests, exclude } = step.invocation.runner;
      return callsFor(step.invocation, shares.get(step.invocation)?.named ?? []).map((call) =>
        lineToType(
          call,
          [
            ...(isShared && allowNoTests ? [allowNoTests] : []),
            ...(exclude?.(call.files, others) ?? []),
            ...choiceArguments(call, tests, seed),
          ],
          manager,
        ),
      );
    });
    return lines.join(' && ');
  }

  /** Failed tests do not keep a later runner from running, as they would under `&&`. A failed build does. */
  async run(
    session: Session,
    files: readonly string[],
    tests: readonly NamedTest[] = [],
    seed?: number,
  ): Promise<TestRun> {
    const command = this.commandFor(files);
    const shares = shareFiles(this.#invocations, files);
    const runs: CommandRun[] = [];
    let hasRunTests = false;
    for (const step of this.#stepsFor(files, shares)) {
      if (step.kind === 'tests') {
        hasRunTests = true;
        const share = files.length > 0 ? shares.get(step.invocation) : undefined;
        const calls = (await this.#calls(session, step.invocation, share)).map((call) => ({
          ...call,
          command: [...call.command, ...choiceArguments(call, tests, seed).map(literal)],
        }));
        runs.push(...(await runCalls(session, calls)));
        if (runs.at(-1)?.exitCode === null) break;
        continue;
      }
      const execution = await session.execute(step.line, { env: ANY_MANAGER });
      runs.push({ ...execution, command: step.line, report: { tests: [], loadFailures: [] } });
      if (execution.exitCode === 0) continue;
      if (!hasRunTests) return failedBuild(command, this.level, execution);
      break;
    }
    return this.#withSourceFiles(reportedRun(command, session.root, runs), files);
  }

  /** With chosen files, keeps only the runners that take one of them and the other steps before those runners. */
  #stepsFor(files: readonly string[], shares: ReadonlyMap<Invocation, Share>): readonly PlanStep[] {
    if (files.length === 0) return this.#options.steps;
    const steps = this.#options.steps.filter((step) => {
      const share = step.kind === 'tests' && shares.get(step.invocation);
      return !share || share.named.length + share.unsure.length > 0;
    });
    return steps.slice(0, steps.findLastIndex((step) => step.kind === 'tests') + 1);
  }

  /** Without a share, the script's own choice of tests runs. */
  async #calls(session: Session, invocation: Invocation, share: Share | undefined): Promise<RunnerCall[]> {
    if (!share) return fullRunCalls(session, invocation);
    const listed = this.#runsBuiltTests(invocation) ? await session.list(basesOf(invocation)) : [];
    const builtFiles = listed.filter((path) => /\.[cm]?js$/.test(path));
    const named = share.named.map((file) => counterpart(file, builtFiles) ?? file);
    // The runner makes its own choice, and the reporter keeps it to these files.
    const filtered = share.unsure.length > 0 ? [{ ...invocation, files: share.unsure }] : [];
    return [...callsFor(invocation, named), ...filtered];
  }

  /** Whether the runner is given compiled tests in place of their sources, as in `tsc && node --test dist`. */
  #runsBuiltTests(invocation: Invocation): boolean {
    const isOutput = (base: string): boolean =>
      BUILD_FOLDER.test(base) && !this.#options.testFiles.some((file) => `${file}/`.startsWith(`${base}/`));
    return invocation.paths.length > 0 && basesOf(invocation).every(isOutput);
  }

  /**
   * Maps each result's file back to its source. Ids keep the built path, since a new test's source is known only in
   * runs that choose it.
   */
  #withSourceFiles(run: TestRun, chosen: readonly string[]): TestRun {
    if (!this.#invocations.some((it) => this.#runsBuiltTests(it))) return run;
    const sources = chosen.length > 0 ? chosen : this.#options.testFiles;
    const builtFiles = new Set([...run.tests, ...run.loadFailures].map(({ file }) => file));
    const sourceOf = new Map([...builtFiles].map((file) => [file, file && counterpart(file, sources)]));
    const withSource = <T extends { file: string | null }>(it: T): T => ({
      ...it,
      file: sourceOf.get(it.file) ?? it.file,
    });
    return { ...run, tests: run.tests.map(withSource), loadFailures: run.loadFailures.map(withSource) };
  }
}

async function fullRunCalls(session: Session, invocation: Invocation): Promise<RunnerCall[]> {
  const { runner } = invocation;
  const expanded = await runner.expand?.(session, invocation.paths);
  if (!expanded?.files.length) return [{ ...invocation, files: [] }];
  const calls = callsFor(invocation, expanded.files);
  const paths = [...expanded.paths, ...calls.flatMap((call) => (call.program ? [] : call.paths))];
  const alone = calls.filter(({ program }) => program);
  return paths.length > 0 ? [{ ...invocation, paths, files: [] }, ...alone] : alone;
}

/** The folders or files that an invocation's paths start from: `test` for `test/unit-*.js`. */
function basesOf({ paths }: Invocation): string[] {
  return paths.map(({ text }) => posix.join(picomatch.scan(text).base, '.').replace(/\/$/, ''));
}

/**
 * Assigns each file to the invocations that run it in a whole run, so that its tests run as often and get the same ids.
 * A file that none is known to run goes to the likely ones whose paths lie closest above it.
 */
function shareFiles(invocations: readonly Invocation[], files: readonly string[]): Map<Invocation, Share> {
  const choices = files.map((file) => {
    const answers = Map.groupBy(invocations, (it) => it.runner.selects(it, file));
    const owners = answers.get(true) ?? closest(answers.get(null) ?? invocations, file);
    const likely = (answers.get(null) ?? []).filter((it) => !owners.includes(it));
    // A runner that skips what its configuration leaves out can safely be given the file.
    const named = [...owners, ...likely.filter(({ runner }) => runner.allowNoTests)];
    return { file, named, unsure: likely.filter((it) => !named.includes(it)) };
  });
  const filesOf = (invocation: Invocation, kind: keyof Share): string[] =>
    choices.filter((choice) => choice[kind].includes(invocation)).map(({ file }) => file);
  return new Map(invocations.map((it) => [it, { named: filesOf(it, 'named'), unsure: filesOf(it, 'unsure') }]));
}

/** The path that is the same test in another form: `dist/test/sum.test.js` for `test/sum.test.ts`, or the reverse. */
export function counterpart(path: string, candidates: readonly string[]): string | null {
  const segments = segmentsFromEnd(path);
  let best = { path: null as string | null, shared: 0 };
  for (const candidate of candidates) {
    const other = segmentsFromEnd(candidate);
    const differing = segments.findIndex((segment, index) => segment !== other[index]);
    const shared = differing === -1 ? segments.length : differing;
    const isNearer = shared === best.shared && candidate.length < (best.path?.length ?? 0);
    if (shared > best.shared || isNearer) best = { path: candidate, shared };
  }
  return best.path;
}

function closest(invocations: readonly Invocation[], file: string): Invocation[] {
  const best = Math.max(...invocations.map((it) => closeness(it, file)));
  return invocations.filter((it) => closeness(it, file) === best);
}

function closeness(invocation: Invocation, file: string): number {
  if (invocation.paths.length === 0) return 0;
  const above = basesOf(invocation).filter((base) => base === '.' || `${file}/`.startsWith(`${base}/`));
  return Math.max(-1, ...above.map((base) => (base === '.' ? 0 : base.length)));
}

function segmentsFromEnd(path: string): string[] {
  return path
    .replace(/\.\w+$/, '')
    .split('/')
    .reverse();
}
