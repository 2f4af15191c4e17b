import type { Requirement } from '../core/task/runtimes.ts';
import type { Settings } from '../core/task/settings.ts';
import type { TreeFiles } from '../lib/files.ts';
import { readRequirements } from './versions/requirements.ts';

/** Where a setting that `agent.yml` leaves unset was read. */
export interface Source {
  /** As in `agent.yml`: `test`, `services`, `env.DATABASE_URL`. */
  readonly key: string;
  /** In brief, on one line. It is the repository's text. */
  readonly value: string;
  readonly file: string;
}

/** What a repository needs in order to be installed and tested. */
export interface EnvironmentPlan {
  /** `agent.yml`, with what it leaves unset filled in from the repository's other files. */
  readonly settings: Settings;
  readonly requirements: readonly Requirement[];
  readonly sources: readonly Source[];
  /** A sentence for each file that could not be read, with the remedy. The plan does without those files. */
  readonly warnings: readonly string[];
}

/** Reads the plan from the base commit's files, so that no change can alter how it is judged. It runs nothing. */
export async function planEnvironment(base: TreeFiles, settings: Settings): Promise<EnvironmentPlan> {
  return { settings, requirements: await readRequirements(base, settings), sources: [], warnings: [] };
}
