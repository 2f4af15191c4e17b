import type { Cache } from '../../lib/cache.ts';

/**
 * A folder of installed packages, with their programs in `bin`. It never changes, and no process evicts it until this
 * is disposed of, or its holder dies.
 */
export interface ClaimedPrefix extends Disposable {
  /** A real path, which is written into the packages' files. A sandbox must mount it at the same path. */
  readonly folder: string;
  /** Changes with the folder, and with the build of any package. It holds only letters and digits. */
  readonly id: string;
}

/** Installs packages from conda-forge into a cache that several processes may share. */
export interface Conda extends Cache {
  /**
   * A package's versions as the channel writes them, the newest first. It is empty for an unknown package. Throws a
   * `ServiceError` if the channel cannot be reached and never was.
   */
  versions(name: string, signal: AbortSignal): Promise<string[]>;
  /**
   * Installs match specs such as `nodejs=20.11.1` and by default their dependencies, unless that was done before.
   * Throws a `UsageError` if they cannot be installed, and a `ServiceError` if a download fails.
   */
  provide(specs: readonly string[], signal: AbortSignal, options?: { dependencies?: boolean }): Promise<ClaimedPrefix>;
}

export interface CondaOptions {
  /** The cache's own folder. */
  readonly dir: string;
  /** A copy of conda-forge to use in its place. It may hold credentials for Basic authentication. */
  readonly mirror: string | null;
  /** The system that the programs will run on, which for a container is always Linux. */
  readonly system: NodeJS.Platform;
}
