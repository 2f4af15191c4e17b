export type StepResult =
  | { readonly ok: true }
  | {
      readonly ok: false;
      readonly command: string;
      /** The head and tail of what was printed. */
      readonly output: string;
      readonly refusedHosts: readonly string[];
    };
