import type { RunnerDeps } from '../../core/runner/deps.ts';
import type { RecallScope } from './recall-types.ts';

export interface LearningDeps extends RunnerDeps {
  /** What drafts and backtests of specialists may spend in a month. */
  readonly learningUsd: number;
  /** The stages and features for a replayed task. It uses no outside service, since the web knows the real fix. */
  forReplay(recallScope: RecallScope): Pick<RunnerDeps, 'stages' | 'features'>;
}

/** What the work between tasks may use, for one repository. It goes by what is stored, so running it again is harmless. */
export interface LearningJobContext {
  readonly repositoryId: string;
  readonly parts: LearningDeps;
  readonly signal: AbortSignal;
  /** Brings refs into the repository's mirror, and gives the commit of each one that exists. `HEAD` is the default branch. */
  fetch(refs: readonly string[]): Promise<Map<string, string>>;
  /** Brings in the commits' submodules, where the host knows the address that theirs are relative to. */
  fetchSubmodules?(commits: readonly string[]): Promise<void>;
  /** What people with write access wrote on a pull request, where the host has such a thing. */
  writersWords?(pull: number): Promise<string[]>;
}
