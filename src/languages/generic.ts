import { asWritten } from './analysis.ts';
import { exitCodeSuite } from './exit-code-suite.ts';
import { conventionalNaming } from './naming.ts';
import type { Commands, Toolchain } from './toolchain.ts';
import { digest } from './trees.ts';

/** For a repository of no known ecosystem, which has only the commands in its settings. */
export function genericToolchain({ test, lint, typecheck }: Commands): Toolchain {
  return {
    ...conventionalNaming(),
    description: test === null ? 'No known toolchain' : 'Custom test command',
    suite: test === null ? null : exitCodeSuite(test),
    analysers: [lint, typecheck].filter((line) => line !== null).map(asWritten),
    dependencyFolders: [],
    programFolders: [],
    environmentKey: async () => digest('nothing installed'),
    install: async () => ({ ok: true }),
    isPlainInstall: () => false,
    harnessChanges: async () => [],
    dependencyChanges: async () => [],
  };
}
