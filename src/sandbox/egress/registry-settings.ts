import type { Credential } from './credentials.ts';

/** What one of the operator's package managers is set to. No secret is outside `credentials` and the paths of `urls`. */
export interface RegistrySettings {
  readonly urls: readonly URL[];
  readonly credentials?: readonly Credential[];
  /** Pages that name some package's file, which shows where a registry keeps its downloads. */
  readonly samples?: readonly { readonly url: URL; downloadIn(page: string): URL | null }[];
  /** For the operator, about settings that cannot be used. */
  readonly warnings?: readonly string[];
  /** Files of certificates that the package manager trusts. */
  readonly caFiles: readonly string[];
  /** Settings files for commands to read, by name. */
  readonly files: Readonly<Record<string, string>>;
  /** The variables that point a command at those registries, given the folder where it sees `files`. */
  environment(folder: string, proxyUrl: string): Record<string, string>;
}
