import type { TestRun } from '../core/task/test-run.ts';
import type { Session } from './session.ts';
import { failedBuild } from './test-run.ts';
import type { Suite } from './toolchain.ts';

/** Builds before every run. `typed` is what a person types for the same. */
export function withBuild(build: string, suite: Suite, typed: string = build): Suite {
  const commandFor = (files: readonly string[]): string => `${typed} && ${suite.commandFor(files)}`;
  return {
    level: suite.level,
    commandFor,
    async run(session: Session, files: readonly string[]): Promise<TestRun> {
      const execution = await session.execute(build);
      if (execution.exitCode !== 0) return failedBuild(commandFor(files), suite.level, execution);
      return { ...(await suite.run(session, files)), command: commandFor(files) };
    },
  };
}
