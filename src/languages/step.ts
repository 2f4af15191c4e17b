export type StepResult =
  | { readonly ok: true }
  | {
      readonly ok: false;
      readonly command: string;
      /** The head and tail of what was printed. */
      readonly output: string;
      readonly refusedHosts: readonly string[];
    };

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
