import type { Requirement } from '../core/task/runtimes.ts';
import type { Settings } from '../core/task/settings.ts';
import type { TreeFiles } from '../lib/files.ts';
import { readRequirements } from './versions/requirements.ts';

/** What a repository needs in order to be installed and tested. */
export interface EnvironmentPlan {
  /** `agent.yml`, with what it leaves unset filled in from the repository's other files. */
  readonly settings: Settings;
  readonly requirements: readonly Requirement[];
}

/** Reads the plan from the base commit's files, so that no change can alter how it is judged. It runs nothing. */
export async function planEnvironment(base: TreeFiles, settings: Settings): Promise<EnvironmentPlan> {
  return { settings, requirements: await readRequirements(base, settings) };
}
