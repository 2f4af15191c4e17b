// What the commands that work on a local repository have in common.
import { resolveSettings } from '../config/agent-file.ts';
import type { Environment } from '../config/environment.ts';
import type { ModelCatalog } from '../config/models.ts';
import type { Settings } from '../core/task/settings.ts';
import type { LocalRepository } from '../hosts/terminal/local-repository.ts';
import { toPlainText } from '../hosts/terminal/screen.ts';
import { UsageError } from '../lib/usage-error.ts';
import { describeFault } from '../messages/replies.ts';

const INTERRUPTED_EXIT_CODE = 130;

/** Those that are committed at the head. */
export async function settingsOf(
  repository: LocalRepository,
  { ceilings }: Environment,
  catalog: ModelCatalog,
): Promise<Settings> {
  const resolved = resolveSettings(await repository.agentFiles(), { ceilings, modelNames: [...catalog.named.keys()] });
  if (resolved.ok) return resolved.settings;
  throw new UsageError(resolved.faults.map((fault) => toPlainText(describeFault(fault))).join('\n'));
}

/** Gives the command's exit code. A terminal's Ctrl-C also ends any git under way, so every error after it is its doing. */
export function untilInterrupted(signal: AbortSignal, command: Promise<number>): Promise<number> {
  return command.catch((error: unknown) => {
    if (signal.aborted) return INTERRUPTED_EXIT_CODE;
    throw error;
  });
}
