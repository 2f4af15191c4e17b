import type { RuntimeName } from '../core/task/runtimes.ts';
import type { TestResult, TestRun } from '../core/task/test-run.ts';
import type { TreeFiles } from '../lib/files.ts';
import type { Shell } from '../sandbox/types.ts';
import type { StepResult } from './step.ts';
import type { FolderUpgrader } from './upgrader.ts';

export type { StepResult };

export interface InstallOptions {
  /** False where a model or a fork chose the dependencies. */
  readonly scripts: boolean;
  /** Gets a sentence whenever the install succeeds only with something else than the repository asks for. */
  readonly warn?: ((warning: string) => void) | undefined;
}

export interface Execution {
  /** Null when the command was ended at its time limit. */
  readonly exitCode: number | null;
  readonly output: string;
  readonly refusedHosts: readonly string[];
}

export type Analysis =
  /** Warnings are left out. */
  | { readonly status: 'done'; readonly errors: readonly Diagnostic[] }
  /** It crashed, timed out, or failed without naming a line. */
  | { readonly status: 'broken'; readonly output: string };

/** A build, a linter or a type checker. It can be run in a checkout of any tree. */
export interface Analyser {
  /** What a person types. */
  readonly command: string;
  run(shell: Shell): Promise<Analysis>;
}

/** The state of the repository's own code at the throw that failed a test. */
export interface Capture {
  readonly test: string;
  readonly error: string;
  /** Innermost first. */
  readonly frames: readonly {
    readonly path: string;
    readonly line: number;
    /** Empty when it has no name. */
    readonly function: string;
    readonly code: string;
    readonly variables: readonly { readonly name: string; readonly value: string }[];
  }[];
}

/** A new dependency, or a new or changed install script, as one sentence with its manifest's path. */
export interface DependencyChange {
  readonly path: string;
  readonly text: string;
}

/** A `setup` command from the settings. */
export interface Setup {
  /** The folder that it runs in. */
  readonly folder: string;
  readonly command: string;
  /** False for a plain call of a package manager, such as `npm ci`. A custom command may run any file. */
  readonly isCustom: boolean;
}

/** A package of a monorepo, or its root. */
export interface Workspace {
  readonly folder: string;
  /** What other code may call it or its programs. */
  readonly names: readonly string[];
  /** A whole run starts its tests by a command of their own. */
  readonly hasTests: boolean;
}

/** How one repository is installed and tested: the detected toolchain, with `agent.yml` applied. */
export interface Project {
  /** For people and prompts: "Node (npm, mocha)". */
  readonly description: string;
  /** What its commands cannot run without. */
  readonly runtimes: readonly RuntimeName[];
  /** What a person types to run every test. Null when the repository has no tests to run. */
  readonly testCommand: string | null;
  /** `suite` means that the tests report only an exit code. */
  readonly level: TestRun['level'];
  readonly setups: readonly Setup[];
  /** The build comes first, unless a test run includes it. */
  readonly analysers: readonly Analyser[];
  /** Null unless the settings name a formatter. */
  readonly format: ((shell: Shell) => Promise<StepResult>) | null;
  /** Adds packages for the code in a folder, with install scripts off. Null where the toolchain cannot. */
  readonly add: ((shell: Shell, packages: readonly string[], folder: string) => Promise<StepResult>) | null;
  /** Folders in the checkout that hold installed dependencies, each under its name. */
  readonly dependencyFolders: readonly string[];
  /** Folders in the checkout that hold installed programs, for the front of a command's path. */
  readonly programFolders?: readonly string[];
  /** The repository's variables, for every command that has no network. */
  readonly env?: Readonly<Record<string, string>>;
  /** Wraps a shell so that the repository's services run during each command. Absent if it has none. */
  readonly serve?: (shell: Shell) => Shell;
  /** Files that the install writes into the checkout, and that never join a change. */
  readonly generatedFiles?: readonly string[];
  /** Present where `runTests` also takes a workspace's folder, in place of a file. The root is listed if it has tests. */
  readonly workspaces?: readonly Workspace[] | undefined;
  /** Present where source files hold tests too. */
  readonly inlineTests?: InlineTests;

  /** Returns a hash that is equal for two trees exactly when they can share an installed environment. */
  environmentKey(files: TreeFiles): Promise<string>;
  /** The only step with a network. */
  install(shell: Shell, options: InstallOptions): Promise<StepResult>;
  /** Builds if need be, then runs what `commandFor` does, or every test. A failed build is a failed run. */
  runTests(shell: Shell, files?: readonly string[], tests?: readonly TestResult[], seed?: number): Promise<TestRun>;
  /** Runs a line of shell as a person would, with the installed programs, the variables and the services. */
  run(shell: Shell, line: string): Promise<Execution>;
  /** Runs the same tests under a debugger. Empty when none fails by a throw, or the language has no recorder. */
  captureValues(shell: Shell, files?: readonly string[]): Promise<Capture[]>;
  /**
   * What a person types to run the tests in these files, or only those of them that are given. `seed` shuffles them.
   * It leaves the command as it is where the runner cannot shuffle.
   */
  commandFor(files: readonly string[], tests?: readonly TestResult[], seed?: number): string | null;

  /** Tests, and the fixtures, helpers and snapshots that belong to them. */
  isTest(path: string): boolean;
  /** Among the test files, those that the runner can be asked to run. */
  isRunnableTest(path: string): boolean;
  /** Program code, whose change calls for a test: neither tests, documentation, data nor manifests. */
  isSource(path: string): boolean;
  /** What differs between two trees in the way that tests are run, each as "package.json: scripts.test". */
  harnessChanges(before: TreeFiles, after: TreeFiles): Promise<string[]>;
  dependencyChanges(before: TreeFiles, after: TreeFiles): Promise<DependencyChange[]>;
  /** Null where no toolchain can upgrade the packages of the code in this folder. */
  upgraderFor(folder: string): FolderUpgrader | null;
}

/** One finding of a linter, a type checker or SonarQube. */
export interface Diagnostic {
  /** Relative to the repository's root. */
  readonly path: string;
  /** Lines count from 1. A finding about a whole file is on line 1. */
  readonly line: number;
  /** Null where the tool names none. */
  readonly rule: string | null;
  readonly message: string;
}

/** Whole lines of a source file that exist only for its tests. They count from 0, and `end` is not among them. */
export interface TestBlock {
  /** The item that encloses it. Empty at the top of the file. */
  readonly scope: string;
  /** The scope and the name identify a block, also across versions of the file. */
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

export interface TestOutline {
  /** In the file's order. They do not overlap. */
  readonly blocks: readonly TestBlock[];
  /** For each scope below the top, the line that closes it. */
  readonly scopeEnds: ReadonlyMap<string, number>;
}

/** For a language that keeps tests in the same file as the code. */
export interface InlineTests {
  /** Whether a file that is not a test file could hold tests. */
  mayBeIn(path: string): boolean;
  /** A file that is too large to parse has no blocks. */
  outline(path: string, bytes: Uint8Array): Promise<TestOutline>;
}
