import type { StepResult } from './project.ts';

export type FailedStep = Extract<StepResult, { ok: false }>;

/** A step that Redgreen itself turned down, or that failed with no command's output to show. */
export function refused(command: string, reason: string): FailedStep {
  return { ok: false, command, output: reason, refusedHosts: [] };
}

/** Names a failed step by what a person would type, in place of the line that was run. */
export function shownAs(command: string, step: StepResult): StepResult {
  return step.ok ? step : { ...step, command };
}

/** Heads a failed step's output with what the operator can do about it, if `cureFor` knows. */
export function withCure(step: StepResult, cureFor: (output: string) => string | null): StepResult {
  if (step.ok) return step;
  const cure = cureFor(step.output);
  return cure === null ? step : { ...step, output: `${cure}\n${step.output}` };
}
