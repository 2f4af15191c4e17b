import type { Settings } from '../core/task/settings.ts';
import type { TestRun } from '../core/task/test-run.ts';
import type { TreeFiles } from '../lib/files.ts';
import type { HostToolchain } from '../sandbox/host-toolchains.ts';
import type { AnalysisCommand } from './analysis.ts';
import type { Naming } from './naming.ts';
import type { ProbeSyntax } from './probe-syntax.ts';
import type { Project, Setup, StepResult } from './project.ts';
import type { NamedTest } from './selection.ts';
import type { Session } from './session.ts';
import type { Upgrader } from './upgrades.ts';

/** One entry of the registry in `index.ts`. The code map's worker threads load it, so it imports little. */
export interface Language {
  readonly grammars: readonly Grammar[];
  loadTooling(): Promise<Tooling>;
}

/** How one kind of source file is read and probed. */
export interface Grammar {
  /** The name in `@vscode/tree-sitter-wasm/wasm/tree-sitter-<name>.wasm`. */
  readonly name: string;
  /** In lower case, with the dot. */
  readonly extensions: readonly string[];
  /** The tree-sitter queries that capture definitions, calls and imports. */
  readonly queries: readonly URL[];
  readonly probes: ProbeSyntax;
  /** True where a macro can make valid code that the grammar cannot parse. */
  readonly hasPreprocessor?: boolean;
  /** Returns the files that an import refers to, or none for an import from outside the repository. */
  resolveImport<File extends Module>(modules: ModuleIndex<File>, from: File, written: string): readonly File[];
}

export interface Module {
  readonly path: string;
  /** The path's segments without the extension. A file such as `index.js` has its folder's name. */
  readonly module: readonly string[];
}

/** Looks up a tree's code files. Each method returns an empty list when nothing matches. */
export interface ModuleIndex<File extends Module> {
  /** The name is a module's segments, joined by slashes. */
  named(name: string): readonly File[];
  /** The path may be written with or without its extension. */
  atPath(path: string): readonly File[];
  endingIn(segments: readonly string[]): readonly File[];
  inFolder(folder: string): readonly File[];
}

/** How a language's repositories are detected, installed and tested. */
export interface Tooling {
  /** Returns null for a repository in another language. It runs nothing. */
  detect(files: TreeFiles, commands: Commands): Promise<Toolchain | null>;
  /** What the sandbox needs from the operator's machine: programs and registry settings. */
  readonly host: HostToolchain;
  /** The variables that turn off install scripts in a `setup` command. */
  readonly scriptsOff: Readonly<Record<string, string>>;
  readonly installRules: InstallRules;
}

/** Which of a change's files an install with a network may see. `reviewInstall` withholds all others. */
export interface InstallRules {
  /** Manifests and lockfiles. */
  readonly dependencyFiles: RegExp;
  /** Replaces `dependencyFiles` where a file's name alone does not tell. */
  dependencyFilesIn?(files: TreeFiles): Promise<(path: string) => boolean>;
  /** Other files that the package manager needs and never runs with a network. A custom `setup` could run them. */
  readonly inertFiles?: RegExp;
  /** Files that the package manager loads as code, or that tell it what to load. A change to one is refused. */
  readonly pluginFiles?: RegExp;
  /** Names the part of a changed dependency file that would make the install run code, or returns null. */
  codeIn?(file: ChangedFile, setups: readonly Setup[]): string | null;
}

export interface ChangedFile {
  readonly path: string;
  /** Empty for a new file. */
  readonly before: string;
  readonly after: string;
}

/** One way of running a repository's tests. */
export interface Suite {
  readonly level: TestRun['level'];
  /**
   * What a person types to run the tests in these files, or every test when there are none. If it can, it selects
   * `tests`, and shuffles by `seed`.
   */
  commandFor(files: readonly string[], tests?: readonly NamedTest[], seed?: number): string;
  run(session: Session, files: readonly string[], tests?: readonly NamedTest[], seed?: number): Promise<TestRun>;
}

/** What a language detected in one repository, before `setup` and `build` are applied. */
export interface Toolchain
  extends Naming,
    Pick<Project, 'description' | 'runtimes' | 'dependencyFolders' | 'environmentKey' | 'dependencyChanges'> {
  readonly suite: Suite | null;
  readonly generatedFiles?: Project['generatedFiles'];
  readonly inlineTests?: Project['inlineTests'];
  readonly workspaces?: Project['workspaces'];
  /** Builds the code that neither the suite nor the analysers are sure to. The `build` setting replaces it. */
  readonly build?: AnalysisCommand | null;
  readonly analysers: readonly AnalysisCommand[];
  /** Fills a folder with programs that, when first on the path, log every throw as `capturesOf` reads it. */
  installRecorder?(session: Session, folder: string, log: string): Promise<void>;
  /** Folders in the checkout that hold installed programs. They come first on every command's path. */
  readonly programFolders: readonly string[];
  /** Creates the environment that a `setup` command installs into. It has no network. */
  prepare?(session: Session): Promise<StepResult>;
  install(session: Session, options: { readonly scripts: boolean }): Promise<StepResult>;
  /** Takes the checkout's own path out of what was installed, since a copy of the sandbox may have another path. */
  relocate?(session: Session): Promise<void>;
  /** Adds packages to the manifest, the lockfile and the environment, with install scripts off. */
  add?(session: Session, packages: readonly string[]): Promise<StepResult>;
  /** As `add`, for the workspace's package in a folder. */
  addTo?(session: Session, packages: readonly string[], folder: string): Promise<StepResult>;
  readonly upgrader?: Upgrader;
  /** Installs the package manager that a `setup` command may call. */
  provide?(session: Session): Promise<StepResult>;
  /** Whether a `setup` command reads no more of the tree than `environmentKey` covers. */
  isPlainInstall(command: string): boolean;
  /** See `Project`. `commands` are `test` and `build` from the settings, which may call the repository's scripts. */
  harnessChanges(before: TreeFiles, after: TreeFiles, commands: readonly string[]): Promise<string[]>;
}

/** The commands from the settings that replace detected ones. */
export type Commands = Pick<Settings, 'test' | 'lint' | 'typecheck'>;
