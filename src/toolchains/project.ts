import type { TreeFiles } from '../domain/files.ts';
import type { Shell } from '../domain/sandbox.ts';
import type { TestRun } from '../domain/test-run.ts';

export type StepResult =
  | { readonly ok: true }
  | {
      readonly ok: false;
      readonly command: string;
      /** The head and tail of what was printed. */
      readonly output: string;
      readonly refusedHosts: readonly string[];
    };

/** How one repository is installed and tested: what was detected, with `agent.yml` laid over it. */
export interface Project {
  /** For people and prompts: "Node (npm, mocha)". */
  readonly description: string;
  /** What a person types to run every test. Null when the repository has no tests to run. */
  readonly testCommand: string | null;

  /** Equal for two trees exactly when one's installed environment serves the other. Hex digits. */
  environmentKey(files: TreeFiles): Promise<string>;
  /** The only step with a network. `scripts` is false where a model or a fork chose the dependencies. */
  install(shell: Shell, options: { readonly scripts: boolean }): Promise<StepResult>;
  /** Builds if need be, then runs every test, or those in the given files. A failed build is a failed run. */
  runTests(shell: Shell, files?: readonly string[]): Promise<TestRun>;
  /** What a person types to run the tests in these files. */
  commandFor(files: readonly string[]): string | null;

  /** Tests, and the fixtures, helpers and snapshots that belong to them. */
  isTest(path: string): boolean;
  /** Among the test files, those that the runner can be asked to run. */
  isRunnableTest(path: string): boolean;
  /** Program code, whose change calls for a test: neither tests, documentation, data nor manifests. */
  isSource(path: string): boolean;
  /** What differs between two trees in the way that tests are run, each as "package.json: scripts.test". */
  harnessChanges(before: TreeFiles, after: TreeFiles): Promise<string[]>;
  /** New dependencies and new or changed install scripts, each as one sentence with its manifest's path. */
  dependencyChanges(before: TreeFiles, after: TreeFiles): Promise<{ path: string; text: string }[]>;
}
