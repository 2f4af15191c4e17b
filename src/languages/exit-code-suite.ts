import { exitCodeRun } from './test-run.ts';
import type { Suite } from './toolchain.ts';

/** A command that is opaque to Redgreen: it always runs every test, and tells nothing but its exit code. */
export function exitCodeSuite(command: string): Suite {
  return {
    level: 'suite',
    commandFor: () => command,
    run: async (session) => exitCodeRun(command, await session.execute(command)),
  };
}
