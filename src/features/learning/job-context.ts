import type { RunnerDeps } from '../../core/runner/deps.ts';

/** What the work between tasks may use, for one repository. It goes by what is stored, so running it again is harmless. */
export interface LearningJobContext {
  readonly repositoryId: string;
  readonly parts: RunnerDeps;
  readonly signal: AbortSignal;
  /** Brings refs into the repository's mirror, and gives the commit of each one that exists. `HEAD` is the default branch. */
  fetch(refs: readonly string[]): Promise<Map<string, string>>;
  /** Brings in the commits' submodules, where the host knows the address that theirs are relative to. */
  fetchSubmodules?(commits: readonly string[]): Promise<void>;
  /** What people with write access wrote on a pull request, where the host has such a thing. */
  writersWords?(pull: number): Promise<string[]>;
}
