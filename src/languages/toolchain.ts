import type { Settings } from '../core/task/settings.ts';
import type { TestRun } from '../core/task/test-run.ts';
import type { TreeFiles } from '../lib/files.ts';
import type { AnalysisCommand } from './analysis.ts';
import type { Project, StepResult } from './project.ts';
import type { Session } from './session.ts';

/** One way of running a repository's tests. */
export interface Suite {
  readonly level: TestRun['level'];
  /** What a person types to run the tests in these files, or every test when there are none. */
  commandFor(files: readonly string[]): string;
  run(session: Session, files: readonly string[]): Promise<TestRun>;
}

export type Naming = Pick<Project, 'isTest' | 'isRunnableTest' | 'isSource'>;

/** What an ecosystem knows about one repository, before `setup` and `build` are laid over it. */
export interface Toolchain
  extends Naming,
    Pick<Project, 'description' | 'dependencyFolders' | 'environmentKey' | 'dependencyChanges'> {
  readonly suite: Suite | null;
  readonly generatedFiles?: Project['generatedFiles'];
  readonly inlineTests?: Project['inlineTests'];
  readonly analysers: readonly AnalysisCommand[];
  /** Fills a folder with programs that, when first on the path, log every throw as `capturesOf` reads it. */
  installRecorder?(session: Session, folder: string, log: string): Promise<void>;
  /** Folders in the checkout that hold installed programs. They come first on every command's path. */
  readonly programFolders: readonly string[];
  /** Further variables for a `setup` command that installs a change's dependencies. */
  readonly scriptsOff?: Readonly<Record<string, string>>;
  /** Makes the place that a `setup` command installs into. It has no network. */
  prepare?(session: Session): Promise<StepResult>;
  install(session: Session, options: { readonly scripts: boolean }): Promise<StepResult>;
  /** Takes the checkout's own path out of what was installed, since a copy of the box may lie elsewhere. */
  relocate?(session: Session): Promise<void>;
  /** Adds packages to the manifest, the lockfile and the environment, with install scripts off. */
  add?(session: Session, packages: readonly string[]): Promise<StepResult>;
  /** As `add`, for the workspace's package in a folder. */
  addTo?(session: Session, packages: readonly string[], folder: string): Promise<StepResult>;
  /** Installs the package manager that a `setup` command may call. */
  provide?(session: Session): Promise<StepResult>;
  /** Whether a `setup` command reads no more of the tree than `environmentKey` covers. */
  isPlainInstall(command: string): boolean;
  /** As a project's. `commands` are `test` and `build` from the settings, which may call the repository's scripts. */
  harnessChanges(before: TreeFiles, after: TreeFiles, commands: readonly string[]): Promise<string[]>;
}

/** The commands from the settings that replace detected ones. */
export type Commands = Pick<Settings, 'test' | 'lint' | 'typecheck'>;

/** Null for a repository of another ecosystem. */
export type Ecosystem = (files: TreeFiles, commands: Commands) => Promise<Toolchain | null>;
