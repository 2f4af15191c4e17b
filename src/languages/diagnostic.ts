/** What a linter, a type checker or SonarQube holds against one line. */
export interface Diagnostic {
  /** Relative to the repository's root. */
  readonly path: string;
  /** From 1. What concerns a whole file is on its first line. */
  readonly line: number;
  /** Null where the tool names none. */
  readonly rule: string | null;
  readonly message: string;
}
