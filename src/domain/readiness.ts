/** One line of what `doctor` found. */
export interface Diagnosis {
  readonly subject: string;
  /** A `problem` keeps tasks from succeeding. A `warning` only weakens them. */
  readonly status: 'ok' | 'warning' | 'problem';
  readonly finding: string;
  readonly cure?: string;
  /** What a command printed, or a list of names. */
  readonly detail?: string;
  /** Lines of `agent.yml` that are, or begin, the cure. */
  readonly settings?: readonly string[];
}

/** What installing and testing a repository showed. Each part is null when it was not reached. */
export interface Trial {
  readonly toolchain: string;
  readonly testCommand: string | null;
  readonly installSeconds: number | null;
  readonly testSeconds: number | null;
  /** Null too when the tests gave only an exit code. */
  readonly tests: { readonly passed: number; readonly failed: number; readonly skipped: number } | null;
}

export interface Readiness {
  readonly diagnoses: readonly Diagnosis[];
  readonly trial: Trial | null;
}

export function isReady({ diagnoses }: Readiness): boolean {
  return diagnoses.every(({ status }) => status !== 'problem');
}
