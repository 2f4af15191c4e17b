// What a toolchain must do for Redgreen to move a dependency to another version, and to prove that it moved.
import type { TreeFiles } from '../lib/files.ts';
import type { Shell } from '../sandbox/types.ts';
import type { StepResult } from './step.ts';

export interface PackageTarget {
  /** As `canonicalName` gives it. */
  readonly name: string;
  /** `latest`, a whole version, or its first numbers: `5` and `5.1` mean the newest release that starts with them. */
  readonly version: string;
}

/** One copy of a package, as the environment has it. */
export interface InstalledPackage {
  /** As `canonicalName` gives it. A package that is installed under an alias has its real name. */
  readonly name: string;
  /** Without a leading `v`. */
  readonly version: string;
  /** The absolute path of the copy's folder or file in the sandbox. Empty if it has none of its own. */
  readonly location: string;
  /** The folders whose manifests ask for this copy, with `.` for the project's own. Empty if only packages need it. */
  readonly usedBy: readonly string[];
}

/** What a package says of itself. Each part is null if the package ships none. */
export interface PackageDocuments {
  readonly changelog: string | null;
  /** Its public types and signatures, in an order that is the same for each version, since two are compared. */
  readonly declarations: string | null;
}

/** A toolchain is given a `Session`. `Project` offers the same methods for a `Shell`. */
export interface UpgraderWith<Access> {
  /** The one spelling of a name that is the same for all versions. Null for text that cannot name a package here. */
  canonicalName(name: string): string | null;
  /** Every dependency in an installed checkout, read from the environment and with no network. Null if that fails. */
  installed(access: Access): Promise<InstalledPackage[] | null>;
  /**
   * Moves installed packages together, in the manifests at or under `folder`, the lockfile and the environment, with
   * install scripts off. Each keeps its section and its kind of range, and nothing else moves without need. For a
   * package that no manifest names, only the lockfile changes.
   */
  upgrade(access: Access, targets: readonly PackageTarget[], folder: string): Promise<StepResult>;
  documents(access: Access, copy: InstalledPackage): Promise<PackageDocuments>;
  /**
   * Makes these copies fail as soon as they are loaded, so that a test run shows which tests load them. The sandbox is
   * discarded afterwards. Returns false if it cannot be done.
   */
  breakLoading(access: Access, copies: readonly InstalledPackage[]): Promise<boolean>;
  /**
   * Whatever in a tree could put other code in the package's place: overrides, aliases, patches, replacements. Each is
   * one line with its file and its value, as in `package.json: overrides.ms is "1.0.0"`, so that a new or changed one
   * shows when two trees are compared.
   */
  substitutions(files: TreeFiles, name: string): Promise<string[]>;
}

/** The upgrader for the code in one folder. It knows that folder, and its paths are from the repository's root. */
export interface FolderUpgrader extends Omit<UpgraderWith<Shell>, 'upgrade'> {
  upgrade(shell: Shell, targets: readonly PackageTarget[]): Promise<StepResult>;
}
