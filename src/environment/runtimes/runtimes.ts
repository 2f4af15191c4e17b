import { type Requirement, RUNTIME_TITLES, type RuntimeName, type UsedRuntime } from '../../core/task/runtimes.ts';
import type { StepResult } from '../../languages/project.ts';
import { oneLine } from '../../lib/format.ts';
import type { Sandbox, Shell, Tools } from '../../sandbox/types.ts';
import type { EnvironmentPlan } from '../plan.ts';
import { RUNTIMES } from './catalogue.ts';
import { calledIn, missedBy, namedIn, withTheirNeeds } from './needed.ts';
import { type HeldRuntimes, RuntimeError, RuntimeSupplier, type SupplierDeps } from './supplier.ts';

const CHECK_TIMEOUT_MS = 60_000;
/** Releases of node-gyp before 10 fail on later versions. */
const PYTHON_FOR_GYP: Requirement = { runtime: 'python', kind: 'range', version: '<3.11', file: 'node-gyp' };

/** Earlier releases of CTest write no JUnit report. */
const CMAKE_FOR_REPORT: Requirement = {
  runtime: 'cmake',
  kind: 'range',
  version: '>=3.21',
  file: 'ctest --output-junit',
};

/** The runtimes of one plan, and the sandboxes that have them. Its methods throw a `RuntimeError` if one cannot be had. */
export class Runtimes {
  readonly #plan: EnvironmentPlan;
  readonly #supplier: RuntimeSupplier;

  constructor(plan: EnvironmentPlan, deps: SupplierDeps) {
    this.#plan = plan;
    this.#supplier = new RuntimeSupplier(deps);
  }

  /** Chooses the versions of a project's runtimes, and of those that the settings name or call. It fetches none. */
  async choose(detected: readonly RuntimeName[]): Promise<UsedRuntime[]> {
    const { settings, requirements } = this.#plan;
    const required = withTheirNeeds([...detected, ...namedIn(settings)]);
    const choices = withTheirNeeds([...required, ...calledIn(settings)]).map(async (runtime) => {
      const choice = await this.#supplier.choose(runtime, [...requirements, CMAKE_FOR_REPORT]);
      if (choice.ok) return [choice.used];
      // A command's program may exist without the rest of its runtime, as `make` or `psql` may.
      if (!required.includes(runtime) && !requirements.some((it) => it.runtime === runtime)) return [];
      throw new RuntimeError(choice.reason);
    });
    return (await Promise.all(choices)).flat();
  }

  /** Returns the runtimes to add for another try at an install, or none if another try would go the same way. */
  async chooseMissed(step: StepResult, shell: Shell, present: readonly UsedRuntime[]): Promise<UsedRuntime[]> {
    const { requirements } = this.#plan;
    const isForGyp =
      !step.ok && step.output.includes('gyp ERR!') && !requirements.some((it) => it.runtime === 'python');
    const missed = await missedBy(
      step,
      shell,
      present.map(({ runtime }) => runtime),
    );
    const choices = await Promise.all(
      missed.map((runtime) =>
        this.#supplier.choose(runtime, isForGyp ? [...requirements, PYTHON_FOR_GYP] : requirements),
      ),
    );
    const added = choices.flatMap((choice) => (choice.ok ? [choice.used] : []));
    // A fetched Go leaves cgo off until it is given a compiler, even one that was on its PATH all along.
    const deciding = step.ok ? [...added, ...present.filter(({ runtime }) => runtime === 'go')] : added;
    return deciding.some(({ origin }) => origin === 'fetched') ? added : [];
  }

  hold(runtimes: readonly UsedRuntime[]): Promise<HeldRuntimes> {
    return this.#supplier.hold(runtimes);
  }

  /** Opens a sandbox with the runtimes, which stay in the cache until it is closed. */
  async open<Opened extends Sandbox | null>(
    runtimes: readonly UsedRuntime[],
    open: (tools: Tools) => Promise<Opened>,
  ): Promise<Opened> {
    using stack = new DisposableStack();
    const sandbox = await open(stack.use(await this.hold(runtimes)).tools);
    if (!sandbox) return sandbox;
    const claims = stack.move();
    const release = (): void => claims.dispose();
    return {
      ...sandbox,
      snapshot: (...args: Parameters<Sandbox['snapshot']>) => sandbox.snapshot(...args).finally(release),
      close: () => sandbox.close().finally(release),
    };
  }

  /** Throws unless the fetched runtimes start in the sandbox. They cannot in an image without glibc. */
  async check(runtimes: readonly UsedRuntime[], shell: Shell): Promise<void> {
    for (const { runtime, version } of runtimes.filter(({ origin }) => origin === 'fetched')) {
      const argv = ['sh', '-c', `${RUNTIMES[runtime].ask} 2>&1`];
      const { exitCode, stdout } = await shell.run({ argv, timeoutMs: CHECK_TIMEOUT_MS, maxOutputBytes: 1000 });
      if (exitCode === 0) continue;
      throw new RuntimeError(
        `${RUNTIME_TITLES[runtime]} ${version} was fetched, but does not start (${oneLine(stdout.toString())}). Set another version in \`runtimes\` in \`.github/agent.yml\`, or use a machine or an image with glibc.`,
      );
    }
  }
}
