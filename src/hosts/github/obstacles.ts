// What keeps every task in a repository from starting. The dashboard shows it in place of the last check.

import type { SettingsResult } from '../../config/agent-file.ts';
import { masked } from '../../lib/redact.ts';
import type { Diagnosis, Obstacle, Readiness } from '../../store/readiness.ts';
import type { Store } from '../../store/store.ts';
import type { Repository } from './api/app.ts';

const MAX_SETTINGS_ERRORS = 10;

function blockedBy(obstacle: Obstacle, subject: string, cure: string, ...findings: string[]): Readiness {
  const diagnoses = findings.map((finding): Diagnosis => ({ subject, status: 'problem', finding, cure }));
  return { obstacle, diagnoses, trial: null };
}

export const SUSPENDED = blockedBy(
  'suspended',
  'GitHub App',
  "Unsuspend it in the owner's settings on GitHub, among the installed GitHub Apps.",
  'The App is suspended.',
);
export const NO_ACCESS = blockedBy(
  'no-access',
  'GitHub App',
  'Install the App on it again, unless it was deleted.',
  'The App has no access to the repository.',
);
export const ARCHIVED = blockedBy(
  'archived',
  'Repository',
  'Unarchive it in its settings on GitHub.',
  'It is archived, so nothing can be pushed or posted.',
);
const DISABLED = blockedBy(
  'settings',
  'Settings',
  'Remove that line, or set it to `true`.',
  '`agent.yml` has `enabled: false`.',
);

/** `cure` comes from `explainBlock`. */
export function refusedByGitHub(cure: string): Readiness {
  return blockedBy('no-access', 'GitHub App', cure, 'The repository could not be read.');
}

/** Records what a repository that was just opened shows: an obstacle, or that an earlier one is gone. */
export async function noteObstacle(
  { store, secrets }: { readonly store: Store; readonly secrets: readonly string[] },
  { key, isArchived }: Repository,
  result: SettingsResult,
): Promise<void> {
  const found = isArchived ? ARCHIVED : obstacleIn(result);
  await (found ? store.readiness.save(key, masked(found, secrets)) : store.readiness.clear([key]));
}

function obstacleIn(result: SettingsResult): Readiness | null {
  if (result.ok) return result.settings.enabled ? null : DISABLED;
  const findings = result.errors
    .slice(0, MAX_SETTINGS_ERRORS)
    .map(
      ({ file, line, key, message }) => `${[file, line && `line ${line}`, key].filter(Boolean).join(', ')}: ${message}`,
    );
  return blockedBy('settings', 'Settings', 'Correct it on the default branch.', ...findings);
}
