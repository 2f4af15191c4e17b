import { posix } from 'node:path';
import type { Gateway } from '../../agent/model/types.ts';
import { pathPrefix } from '../../agent/tools/bash.ts';
import type { Coder } from '../../config/coder.ts';
import type { Project } from '../../languages/project.ts';
import type { CommandResult, Shell } from '../../sandbox/types.ts';

const TASK_FILE = '.redgreen-task.md';
const WRITE_TIMEOUT_MS = 60_000;
/** The program is found before the repository's own are put on the path, so that none of them can stand in for it. */
const START =
  'program=$(command -v "$2") || { echo "$2: not found" >&2; exit 127; }; PATH=$1$PATH; shift 2; exec "$program" "$@"';

export interface Launch {
  readonly coder: Coder;
  readonly gateway: Pick<Gateway, 'token' | 'modelId' | 'accept'>;
  readonly window: number;
  readonly task: string;
  readonly timeoutMs: number;
}

/** Runs the agent once in a box, beside the repository's services, with the gateway as its only way out. */
export async function launch(
  sandbox: Shell,
  { programFolders = [], serve }: Pick<Project, 'programFolders' | 'serve'>,
  { coder, gateway, window, task, timeoutMs }: Launch,
): Promise<CommandResult> {
  const values: Record<string, string> = {
    '{token}': gateway.token,
    '{model}': gateway.modelId,
    '{window}': String(window),
    '{task}': posix.join(sandbox.home, TASK_FILE),
  };
  const fill = (text: string): string => text.replace(/\{[a-z]+\}/g, (name) => values[name] ?? name);
  const write = ['sh', '-c', 'cat >"$1"', 'sh', posix.join(sandbox.home, TASK_FILE)];
  const written = await sandbox.run({ argv: write, stdin: task, timeoutMs: WRITE_TIMEOUT_MS });
  if (written.exitCode !== 0) return written;
  return (serve?.(sandbox) ?? sandbox).run({
    argv: ['sh', '-c', START, 'sh', pathPrefix(sandbox, programFolders), ...coder.argv.map(fill)],
    line: `${coder.argv.join(' ')} <<'TASK'\n${task}\nTASK`,
    env: Object.fromEntries(Object.entries(coder.env).map(([name, value]) => [name, fill(value)])),
    stdin: task,
    provided: [coder.argv[0], ...coder.paths],
    gateway: (client) => gateway.accept(client),
    timeoutMs,
  });
}
