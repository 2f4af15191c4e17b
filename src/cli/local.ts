// What the commands that work on a local repository have in common.

import { createLog, secretsOf } from '../app/log.ts';
import { openTaskRuntime, type TaskRuntime } from '../app/task-runtime.ts';
import { type AgentFile, resolveSettings } from '../config/agent-file.ts';
import { localEnvPath } from '../config/env-file.ts';
import type { Environment, Variables } from '../config/environment.ts';
import type { ModelCatalog } from '../config/models.ts';
import type { Settings } from '../core/task/settings.ts';
import type { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { toPlainText } from '../hosts/terminal/screen.ts';
import { UsageError } from '../lib/usage-error.ts';
import { describeSettingsError } from '../messages/replies.ts';

/** Reads the settings from a commit, never from the work tree. Without a catalog, they may name any model. */
export async function settingsOf(
  repository: LocalRepository,
  environment: Environment,
  catalog: ModelCatalog | null,
  commit: string = repository.head,
): Promise<Settings> {
  return settingsFrom(await repository.agentFiles(commit), environment, catalog);
}

export function settingsFrom(
  files: readonly AgentFile[],
  { ceilings }: Environment,
  catalog: ModelCatalog | null,
): Settings {
  const resolved = resolveSettings(files, { ceilings, modelNames: catalog && [...catalog.named.keys()] });
  if (resolved.ok) return resolved.settings;
  throw new UsageError(resolved.errors.map(describeSettingsError).map(toPlainText).join('\n'));
}

export function openLocalRuntime(
  variables: Variables,
  environment: Environment,
  catalog: ModelCatalog,
): Promise<TaskRuntime> {
  // The terminal shows the progress, so the log has only errors unless LOG_LEVEL asks for more.
  const log = createLog(variables.LOG_LEVEL ? environment.logLevel : 'error', secretsOf(environment, catalog));
  return openTaskRuntime({ environment, envFile: localEnvPath(process.env), log, warn: console.warn });
}
