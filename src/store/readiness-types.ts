import { z } from 'zod';

const diagnosisSchema = z.object({
  subject: z.string(),
  /** A `problem` keeps tasks from succeeding. A `warning` only weakens them. */
  status: z.enum(['ok', 'warning', 'problem']),
  finding: z.string(),
  cure: z.string().optional(),
  /** What a command printed, or a list of names. */
  detail: z.string().optional(),
  /** Lines of `agent.yml` that are, or begin, the cure. */
  settings: z.array(z.string()).readonly().optional(),
});
/** One line of what `doctor` found. */
export type Diagnosis = z.infer<typeof diagnosisSchema>;

const trialSchema = z.object({
  toolchain: z.string(),
  testCommand: z.string().nullable(),
  installSeconds: z.number().nullable(),
  testSeconds: z.number().nullable(),
  /** Null too when the tests gave only an exit code. */
  tests: z.object({ passed: z.number(), failed: z.number(), skipped: z.number() }).nullable(),
});
/** What installing and testing a repository showed. Each part is null when it was not reached. */
export type Trial = z.infer<typeof trialSchema>;

export const readinessSchema = z.object({
  diagnoses: z.array(diagnosisSchema).readonly(),
  trial: trialSchema.nullable(),
});
export type Readiness = z.infer<typeof readinessSchema>;

export function isReady({ diagnoses }: Readiness): boolean {
  return diagnoses.every(({ status }) => status !== 'problem');
}
