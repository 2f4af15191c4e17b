import { z } from 'zod';
import { type RuntimeName, type UsedRuntime, usedRuntimeSchema } from '../core/task/runtimes.ts';
import type { Runtimes } from '../environment/runtimes/runtimes.ts';
import type { Project, StepResult } from '../languages/project.ts';
import { hashOf } from '../languages/trees.ts';
import type { Sandbox, SandboxProvider, SnapshotKey } from '../sandbox/types.ts';
import type { Checkout } from './checkout.ts';
import { InstallError } from './install-error.ts';

/** An install is tried again when it shows that it needs another runtime, such as a compiler. */
const MAX_INSTALLS = 3;
/** A snapshot's note lists the runtimes that its install added, and its warnings. */
const noteSchema = z.object({ added: z.array(usedRuntimeSchema), warnings: z.array(z.string()) });
/** A part of each snapshot's name, so that no note in an earlier format is read. */
const NOTE_FORMAT = 2;

export interface BaseEnvironmentDeps {
  readonly repositoryId: string;
  readonly image: string | null;
  readonly project: Project;
  /** Identifies all that the install reads from the repository. */
  readonly inputs: string;
  readonly runtimes: Runtimes;
  /** The runtimes that the project is known to need before it is installed. */
  readonly planned: readonly UsedRuntime[];
  readonly sandboxes: SandboxProvider;
  readonly signal: AbortSignal;
  /** Puts the base commit's files into a sandbox. */
  checkOut(sandbox: Sandbox): Promise<Checkout>;
  /** Gets the install's warnings each time that its snapshot is used. */
  warn(warning: string): void;
}

/** An install of the base commit, which may have failed. Whoever gets it closes the checkout. */
export interface Installation {
  readonly checkout: Checkout;
  readonly step: StepResult;
  /** The runtimes that it showed a need for. */
  readonly added: readonly UsedRuntime[];
  readonly warnings: readonly string[];
}

/** The base commit's runtimes and installed dependencies, which are kept as a snapshot. */
export class BaseEnvironment {
  readonly #deps: BaseEnvironmentDeps;
  #used: readonly UsedRuntime[];

  constructor(deps: BaseEnvironmentDeps) {
    this.#deps = deps;
    this.#used = deps.planned;
  }

  get planned(): readonly UsedRuntime[] {
    return this.#deps.planned;
  }

  /** The planned runtimes, and those that sandboxes have been given since. */
  get used(): readonly UsedRuntime[] {
    return this.#used;
  }

  /** Returns an empty sandbox that has the planned runtimes and the wanted ones. */
  async empty(wanted: readonly RuntimeName[]): Promise<Sandbox> {
    return this.#open(await this.#withWanted(this.#deps.planned, wanted));
  }

  /** Returns a copy of the snapshot, which is made if need be. A change may want runtimes that its base does not. */
  async installed(wanted: readonly RuntimeName[]): Promise<Sandbox> {
    const { repositoryId, inputs, runtimes, planned, sandboxes } = this.#deps;
    using held = await runtimes.hold(planned);
    // A snapshot whose note names a fetched runtime is of no use once fetching is off.
    const name = hashOf(NOTE_FORMAT, inputs, identify(planned), held.buildIds, sandboxes.conda !== null);
    const key = { repositoryId, name };
    const cachedSandbox = await this.#restore(key, wanted);
    if (cachedSandbox) return cachedSandbox;
    await this.#makeSnapshot(key);
    const sandbox = await this.#restore(key, wanted);
    if (!sandbox) throw new Error('The installed environment was removed as soon as it was stored.');
    return sandbox;
  }

  /** Installs in an empty sandbox, and again in another if that shows that a runtime is missing. */
  async install(added: readonly UsedRuntime[] = [], attempt = 1): Promise<Installation> {
    const { project, runtimes, planned, checkOut } = this.#deps;
    const present = this.#record([...planned, ...added]);
    const sandbox = await this.#open(present);
    await using stack = new AsyncDisposableStack();
    stack.defer(() => sandbox.close());
    await runtimes.check(present, sandbox);
    const checkout = await checkOut(sandbox);
    const warnings: string[] = [];
    const step = await project.install(sandbox, { scripts: true, warn: (warning) => warnings.push(warning) });
    const missed = attempt < MAX_INSTALLS ? await runtimes.chooseMissed(step, sandbox, present) : [];
    if (missed.length > 0) return sandbox.close().then(() => this.install([...added, ...missed], attempt + 1));
    stack.move();
    return { checkout, step, added, warnings };
  }

  async #makeSnapshot(key: SnapshotKey): Promise<void> {
    const { checkout, step, added, warnings } = await this.install();
    await using _checkout = checkout;
    if (!step.ok) throw new InstallError('environment', "The repository's dependencies do not install", step);
    await checkout.sandbox.snapshot(key, JSON.stringify({ added, warnings }));
  }

  #open(present: readonly UsedRuntime[]): Promise<Sandbox> {
    const { runtimes, sandboxes, signal, image } = this.#deps;
    return runtimes.open(present, (tools) => sandboxes.open(signal, image, tools));
  }

  async #restore(key: SnapshotKey, wanted: readonly RuntimeName[]): Promise<Sandbox | null> {
    const { runtimes, planned, sandboxes, signal, image, warn } = this.#deps;
    const note = await sandboxes.noteOf(key, image);
    if (note === null) return null;
    const { added, warnings } = noteSchema.parse(JSON.parse(note));
    for (const warning of warnings) warn(warning);
    const present = await this.#withWanted([...planned, ...added], wanted);
    return runtimes.open(present, (tools) => sandboxes.restore(key, signal, image, tools));
  }

  async #withWanted(present: readonly UsedRuntime[], wanted: readonly RuntimeName[]): Promise<readonly UsedRuntime[]> {
    const absent = wanted.filter((name) => !present.some(({ runtime }) => runtime === name));
    return this.#record(absent.length > 0 ? union(present, await this.#deps.runtimes.choose(absent)) : present);
  }

  #record(present: readonly UsedRuntime[]): readonly UsedRuntime[] {
    this.#used = union(present, this.#used);
    return present;
  }
}

/** What a cache key must hold of the runtimes. The file that asks for a version makes no difference. */
export function identify(runtimes: readonly UsedRuntime[]): string[] {
  return runtimes.map(({ runtime, version, origin }) => `${runtime} ${version} ${origin}`);
}

function union(first: readonly UsedRuntime[], second: readonly UsedRuntime[]): UsedRuntime[] {
  return [...first, ...second.filter(({ runtime }) => !first.some((it) => it.runtime === runtime))];
}
