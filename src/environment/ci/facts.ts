import type { Requirement } from '../../core/task/runtimes.ts';

/** A container that a workflow, a compose file or a dev container starts beside the tests. It is never pulled. */
export interface DeclaredContainer {
  readonly file: string;
  /** Its key in that file, which is also the host name that other containers reach it by. */
  readonly name: string;
  /** As written, such as `postgres:16-alpine`. */
  readonly image: string;
  readonly env: Readonly<Record<string, string>>;
  readonly ports: readonly { readonly host: number; readonly container: number }[];
  /** The command line that replaces the image's own. */
  readonly command: string | null;
}

/** A step of a job, with its expressions filled in where their values are known. The others keep their `${{`. */
export interface Step {
  readonly file: string;
  /** The action, such as `actions/setup-node@v4`. */
  readonly uses: string | null;
  readonly with: Readonly<Record<string, string>>;
  readonly run: string | null;
  /** Its working directory, from the repository's root, which is `.`. */
  readonly folder: string;
}

/** A command that a workflow runs its tests with. It is the repository's text, and runs only in a sandbox. */
export interface TestStep {
  readonly file: string;
  readonly folder: string;
  readonly command: string;
  /** The commands that the job runs earlier in the same folder, in their order. */
  readonly earlier: readonly string[];
}

/** What a repository's CI and container files say about running its tests. */
export interface CiFacts {
  readonly requirements: readonly Requirement[];
  /** The variables that the tests are run with, where their values are known. */
  readonly env: Readonly<Record<string, string>>;
  /** The file that each of those variables was read from. */
  readonly envFiles: Readonly<Record<string, string>>;
  /** Those of the test jobs come first, then those of the dev container and of compose files. */
  readonly containers: readonly DeclaredContainer[];
  /** What the test jobs do before their tests. */
  readonly steps: readonly Step[];
  /** The likeliest to be the main tests come first. */
  readonly testSteps: readonly TestStep[];
  /** What else CI demands of a pull request, one line each. */
  readonly checks: readonly string[];
  /** A sentence for each file that could not be read, with the remedy. */
  readonly notes: readonly string[];
}

export const NO_FACTS: CiFacts = {
  requirements: [],
  env: {},
  envFiles: {},
  containers: [],
  steps: [],
  testSteps: [],
  checks: [],
  notes: [],
};
