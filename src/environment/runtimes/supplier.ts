import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { type Requirement, RUNTIME_TITLES, type RuntimeName, type UsedRuntime } from '../../core/task/runtimes.ts';
import { ServiceError } from '../../lib/http.ts';
import { UsageError } from '../../lib/usage-error.ts';
import type { ClaimedPrefix } from '../../sandbox/conda/types.ts';
import type { HostPrograms, Installed, SandboxProvider, Tools } from '../../sandbox/types.ts';
import { type Choice, chooseVersion } from '../versions/choose.ts';
import { RUNTIMES } from './catalogue.ts';

const INCOMPLETE = 'a part is missing';

/** A runtime cannot be had. The message names the file that asks for it, and the remedy. */
export class RuntimeError extends Error {
  override readonly name = 'RuntimeError';
}

/** Runtimes that are ready for a sandbox. The fetched ones stay in the cache until this is disposed of. */
export interface HeldRuntimes extends Disposable {
  readonly tools: Tools;
  /** They differ for different builds of a fetched version. */
  readonly buildIds: readonly string[];
}

interface Located extends HostPrograms {
  readonly used: UsedRuntime;
  readonly home: string | undefined;
  readonly buildId?: string;
  /** Its prefix's `bin`, and that of its `registryClient`. */
  readonly bin?: string;
  readonly clientBin?: string | undefined;
}

export interface SupplierDeps {
  readonly sandboxes: Pick<SandboxProvider, 'conda' | 'findInstalled'>;
  readonly image: string | null;
  readonly signal: AbortSignal;
}

/** Supplies runtimes from the worker or its image where they fit, and otherwise from conda-forge. */
export class RuntimeSupplier {
  readonly #deps: SupplierDeps;

  constructor(deps: SupplierDeps) {
    this.#deps = deps;
  }

  /** It downloads no package. */
  async choose(runtime: RuntimeName, requirements: readonly Requirement[]): Promise<Choice> {
    const { printed = '' } = (await this.#findInstalled(runtime)) ?? {};
    const isPassedOver = this.#deps.sandboxes.conda !== null && printed.includes(INCOMPLETE);
    const installed = isPassedOver ? null : versionIn(runtime, printed);
    const file = requirements.find((it) => it.runtime === runtime)?.file;
    return fetching(RUNTIME_TITLES[runtime], file, () => this.#choose(runtime, requirements, installed));
  }

  /** Fetches those that are not in the cache. */
  async hold(runtimes: readonly UsedRuntime[]): Promise<HeldRuntimes> {
    using claims = new DisposableStack();
    const located: Located[] = [];
    for (const used of runtimes) {
      const title = `${RUNTIME_TITLES[used.runtime]} ${used.version}`;
      const fetch = (): Promise<Located> => fetching(title, used.asked?.file, () => this.#fetch(used, claims));
      located.push(await (used.origin === 'fetched' ? fetch() : this.#locateInstalled(used)));
    }
    const held = claims.move();
    return {
      tools: toolsOf(located),
      buildIds: located.flatMap(({ buildId }) => buildId ?? []),
      [Symbol.dispose]: () => held.dispose(),
    };
  }

  #choose(runtime: RuntimeName, requirements: readonly Requirement[], installed: string | null): Promise<Choice> {
    const {
      sandboxes: { conda },
      signal,
    } = this.#deps;
    const available =
      conda &&
      (async (): Promise<string[]> => {
        const lists = await Promise.all(RUNTIMES[runtime].packages.map((name) => conda.versions(name, signal)));
        return lists.reduce((common, list) => common.filter((version) => list.includes(version)));
      });
    return chooseVersion(runtime, requirements, { installed, available });
  }

  #findInstalled(runtime: RuntimeName): Promise<Installed | null> {
    const { programs, ask, isComplete = ':' } = RUNTIMES[runtime];
    const script = `${ask} && { { ${isComplete}; } >/dev/null 2>&1 || echo ${INCOMPLETE}; }`;
    return this.#deps.sandboxes.findInstalled(programs, script, this.#deps.image);
  }

  async #locateInstalled(used: UsedRuntime): Promise<Located> {
    const { programs = {}, paths = [], printed = '' } = (await this.#findInstalled(used.runtime)) ?? {};
    return { used, programs, paths, home: /^home=(.+)$/m.exec(printed)?.[1] };
  }

  async #fetch(used: UsedRuntime, claims: DisposableStack): Promise<Located> {
    const { programs: names, aliases, registryClient } = RUNTIMES[used.runtime];
    const { folder, id } = claims.use(await this.#provide(used));
    const files = { ...Object.fromEntries(names.map((name) => [name, name])), ...aliases?.(used.version) };
    const programs = Object.entries(files).map(([name, file]) => [name, path.join(folder, 'bin', file)] as const);
    const client = registryClient?.(used.version);
    const choice = client && (await this.#choose(client, [], null));
    const clientFolder = choice?.ok ? claims.use(await this.#provide(choice.used)).folder : undefined;
    return {
      used,
      buildId: id,
      programs: Object.fromEntries(programs.filter(([, file]) => existsSync(file))),
      paths: clientFolder ? [folder, clientFolder] : [folder],
      home: path.resolve(await realpath(path.join(folder, 'bin', names[0])), '../..'),
      bin: path.join(folder, 'bin'),
      clientBin: clientFolder && path.join(clientFolder, 'bin'),
    };
  }

  #provide({ runtime, version }: UsedRuntime): Promise<ClaimedPrefix> {
    const {
      sandboxes: { conda },
      signal,
    } = this.#deps;
    if (!conda) throw new Error('A runtime was chosen for fetching, which is turned off.');
    const { packages, extras = [], withoutDependencies } = RUNTIMES[runtime];
    return conda.provide([...packages.map((name) => `${name}==${version}`), ...extras], signal, {
      dependencies: !withoutDependencies,
    });
  }
}

/** Returns null unless the text is what the runtime's `ask` prints. */
export function versionIn(runtime: RuntimeName, printed: string): string | null {
  return RUNTIMES[runtime].version.exec(printed)?.[1]?.replace('_', '.') ?? null;
}

async function fetching<T>(title: string, file: string | undefined, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (!(cause instanceof UsageError || cause instanceof ServiceError)) throw cause;
    const remedy = cause instanceof UsageError ? ' Set another version in `runtimes` in `.github/agent.yml`.' : '';
    const why = file ? `, which \`${file}\` asks for,` : '';
    throw new RuntimeError(`${title}${why} could not be fetched. ${cause.message}${remedy}`, { cause });
  }
}

function toolsOf(located: readonly Located[]): Tools {
  const hasCompiler = located.some(({ used }) => used.runtime === 'gcc');
  const variables = located.flatMap(({ used: { runtime, origin }, home, clientBin }) =>
    home
      ? (RUNTIMES[runtime].variables?.({ home, clientBin, isFetched: origin === 'fetched', hasCompiler }) ?? [])
      : [],
  );
  return {
    programs: Object.fromEntries(located.flatMap(({ programs }) => Object.entries(programs))),
    paths: [...new Set(located.flatMap(({ paths }) => paths))],
    registryClients: located.flatMap(({ bin, clientBin }) => clientBin ?? bin ?? []),
    env: joined(variables.map(({ env }) => env)),
    installEnv: joined(variables.map(({ installEnv }) => installEnv)),
  };
}

/** Only lists of flags are set by more than one runtime, so their values are joined by spaces. */
function joined(sets: readonly (Tools['env'] | undefined)[]): Tools['env'] {
  const byName = Map.groupBy(
    sets.flatMap((set) => Object.entries(set ?? {})),
    ([name]) => name,
  );
  return Object.fromEntries([...byName].map(([name, entries]) => [name, entries.map(([, value]) => value).join(' ')]));
}
