/** What one of the operator's package managers is set to. It holds no credential. */
export interface RegistrySettings {
  readonly urls: readonly URL[];
  /** Files of certificates that the package manager trusts. */
  readonly caFiles: readonly string[];
  /** Settings files for commands to read, by name. */
  readonly files: Readonly<Record<string, string>>;
  /** The variables that point a command at those registries, given the folder where it sees `files`. */
  environment(folder: string): Record<string, string>;
}
