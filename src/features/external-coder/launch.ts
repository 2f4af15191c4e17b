import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Gateway } from '../../agent/model/types.ts';
import { pathPrefix } from '../../agent/tools/bash.ts';
import type { Coder } from '../../config/coder.ts';
import type { Project } from '../../languages/project.ts';
import { variablesForInstall } from '../../languages/variables.ts';
import { oneLine } from '../../lib/format.ts';
import { cutPoint, ELLIPSIS } from '../../lib/text.ts';
import { type CommandResult, MACHINE_PATH, type Shell } from '../../sandbox/types.ts';

const TASK_FILE = '.redgreen-task.md';
const WRITE_TIMEOUT_MS = 60_000;
/**
 * Looks up the agent's program, and the interpreter that its first line names, among the machine's programs. The
 * repository's folders and runtimes lead PATH only for the commands that the agent runs.
 */
const START_SCRIPT = `own() (PATH=\${${MACHINE_PATH}:-$PATH}; command -v "$1")
program=$(own "$2") || { echo "$2: not found" >&2; exit 127; }
read -r first name options 2>/dev/null <"$program"
[ "$first$options" = '#!/usr/bin/env' ] && interpreter=$(own "$name") || interpreter=
PATH=$1$PATH; shift 2; exec \${interpreter:+"$interpreter"} "$program" "$@"`;
const EXIT_NOT_FOUND = 127;
const MAX_QUOTED_LENGTH = 300;

export interface LaunchOptions {
  readonly coder: Coder;
  readonly gateway: Pick<Gateway, 'token' | 'modelId' | 'accept'>;
  readonly window: number;
  readonly task: string;
  readonly timeoutMs: number;
}

/** Runs the agent once in a sandbox, beside the repository's services, with the gateway as its only way out. */
export async function launch(
  sandbox: Shell,
  { programFolders = [], env = {}, serve }: Pick<Project, 'programFolders' | 'env' | 'serve'>,
  { coder, gateway, window, task, timeoutMs }: LaunchOptions,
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
    argv: ['sh', '-c', START_SCRIPT, 'sh', pathPrefix(sandbox, programFolders), ...coder.argv.map(fill)],
    line: `${coder.argv.join(' ')} <<'TASK'\n${task}\nTASK`,
    // The agent is a program too, so it gets no variable that would change what it loads or where it connects.
    env: {
      ...variablesForInstall(env),
      ...Object.fromEntries(Object.entries(coder.env).map(([name, value]) => [name, fill(value)])),
    },
    stdin: task,
    provided: [coder.argv[0], ...coder.paths],
    gateway: (client) => gateway.accept(client),
    timeoutMs,
  });
}

/** Explains in plain text why an agent's run failed. `refusal` is the gateway's last refusal, if any. */
export function describeFailure(coder: Coder, result: CommandResult, refusal: string | null): string {
  const subject = `The agent ${coder.name}`;
  const printed = stripVTControlCharacters(String(result.stderr).trim() || String(result.stdout).trim());
  if (result.exitCode === EXIT_NOT_FOUND && printed === `${coder.argv[0]}: not found`) {
    return `${subject} is missing. Install it on the worker's PATH, or in the image, or correct AGENT_CODER.`;
  }
  const cause =
    result.exitCode === null
      ? `${subject} did not finish in ${coder.minutes} min, and was stopped. AGENT_CODER_MINUTES sets that limit.`
      : `${subject} ${result.exitCode === 0 ? 'gave up' : `died with exit code ${result.exitCode}`}.`;
  const lastOutput = oneLine(
    printed.length > MAX_QUOTED_LENGTH
      ? ELLIPSIS + printed.slice(cutPoint(printed, printed.length - MAX_QUOTED_LENGTH, 1))
      : printed,
  );
  return [cause, refusal, lastOutput && `It last printed: ${lastOutput}`].filter(Boolean).join(' ');
}
