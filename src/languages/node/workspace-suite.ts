import type { TestRun } from '../../core/task/test-run.ts';
import { type InFolder, joinRuns, shareOut, typedIn } from '../folders.ts';
import type { Session } from '../session.ts';
import type { Suite } from '../toolchain.ts';

export interface PackageSuite extends InFolder {
  readonly suite: Suite;
}

/** Runs each package's tests in its own folder. `command` is what a person types to run them all. */
export function workspaceSuite(command: string, members: readonly PackageSuite[]): Suite {
  const level = members.some(({ suite }) => suite.level === 'test') ? 'test' : 'suite';
  const commandFor = (files: readonly string[]): string => {
    const shares = files.length === 0 ? [] : shareOut(members, files);
    return shares.map(([{ folder, suite }, own]) => typedIn(folder, suite.commandFor(own))).join(' && ') || command;
  };
  return {
    level,
    commandFor,
    async run(session: Session, files: readonly string[]): Promise<TestRun> {
      // With no command to run, the exit code would be 0, and at this level that alone is a pass.
      const isUnowned = level === 'suite' && shareOut(members, files).length === 0;
      const parts = [];
      for (const [{ folder, suite }, own] of shareOut(members, isUnowned ? [] : files)) {
        const run = await suite.run(session.within(folder), own);
        parts.push({ folder, run });
        if (run.exitCode === null) break;
      }
      return joinRuns(commandFor(files), level, parts);
    },
  };
}
