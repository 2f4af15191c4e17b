import type { Coder } from '../../config/coder.ts';
import { UsageError } from '../../lib/usage-error.ts';
import type { SandboxProvider } from '../../sandbox/types.ts';
import type { Diagnosis } from '../../store/readiness.ts';
import { describeFailure, launch } from './launch.ts';

const PROBE_MINUTES = 1;
const FIND_PROGRAM_SCRIPT = 'test -x "$(command -v "$1")" || { echo "$1: not found" >&2; exit 127; }';

/** Starts the agent as a task would, with a gateway that leads nowhere. A custom command is looked up but not run. */
export async function examineCoder(coder: Coder, sandboxes: SandboxProvider, signal: AbortSignal): Promise<Diagnosis> {
  const subject = 'Coder';
  const [program] = coder.argv;
  const argv: Coder['argv'] = coder.probe
    ? [program, ...coder.probe]
    : ['sh', '-c', FIND_PROGRAM_SCRIPT, 'sh', program];
  const sandbox = await sandboxes.open(signal);
  try {
    const result = await launch(
      sandbox,
      {},
      {
        coder: { ...coder, argv, paths: [program, ...coder.paths] },
        gateway: { token: 'none', modelId: 'none', accept: (client) => client.destroy() },
        window: 0,
        task: '',
        timeoutMs: PROBE_MINUTES * 60_000,
      },
    );
    if (result.exitCode !== 0) {
      const finding = describeFailure({ ...coder, minutes: PROBE_MINUTES }, result, null);
      const cure = "The sandbox's user must be able to read it, and AGENT_CODER_PATHS must list what else it needs.";
      return { subject, status: 'problem', finding, cure };
    }
    const [version] = String(result.stdout).trim().split('\n');
    const finding = coder.probe ? `starts in the sandbox: ${version}` : 'is found in the sandbox. It was not run.';
    return { subject, status: 'ok', finding: `${coder.name} ${finding}` };
  } catch (error) {
    if (error instanceof UsageError) return { subject, status: 'problem', finding: error.message };
    throw error;
  } finally {
    await sandbox.close();
  }
}
