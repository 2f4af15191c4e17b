import { z } from 'zod';

export const failureTypeSchema = z.enum([
  'syntax',
  'assertion',
  'import',
  'runtime',
  'timeout',
  'patch',
  'environment',
]);
export type FailureType = z.infer<typeof failureTypeSchema>;

const testFailureSchema = z.object({
  type: failureTypeSchema,
  /** The runner's message with the stack, paths relative to the checkout, without colour codes, and cut to size. */
  message: z.string(),
});
export type TestFailure = z.infer<typeof testFailureSchema>;

const testResultSchema = z.object({
  /** Unique in a run, and the same whether the test runs alone, with the whole suite, or in another checkout. */
  id: z.string(),
  /** What a person calls it: the enclosing groups and its title. */
  name: z.string(),
  /** The titles by which its runner selects it, where they are not the parts of its name. Empty if it cannot be selected. */
  selector: z.array(z.string()).optional(),
  /** Relative to the checkout. Null where the runner does not say. */
  file: z.string().nullable(),
  status: z.enum(['passed', 'failed', 'skipped']),
  failure: testFailureSchema.nullable(),
});
export type TestResult = z.infer<typeof testResultSchema>;

/** A test file that could not be loaded, so none of its tests ran. */
const loadFailureSchema = testFailureSchema.extend({ file: z.string().nullable() });
export type LoadFailure = z.infer<typeof loadFailureSchema>;

const testRunSchema = z.object({
  /** What a person would type to run the same tests, without Redgreen's reporter flags. */
  command: z.string(),
  /** `suite` when the runner reported only an exit code. */
  level: z.enum(['test', 'suite']),
  /** Null when the run was ended at its time limit. */
  exitCode: z.number().nullable(),
  tests: z.array(testResultSchema),
  loadFailures: z.array(loadFailureSchema),
  /** Why the run as a whole did not exit with 0, as far as its output shows. Null when it did. */
  failureType: failureTypeSchema.nullable(),
  /**
   * Null when every command that should report its tests left a whole report that explains its exit code. Otherwise a
   * sentence that names the command and the problem, and then that command's output. Such a run is never a pass.
   */
  incomplete: z.string().nullable().default(null),
  /** The head and tail of what was printed. */
  output: z.string(),
});
export type TestRun = z.infer<typeof testRunSchema>;

/** A test run on a tree that the task did not make, with the tracked files that the run rewrote. */
export const baselineSchema = testRunSchema.extend({
  rewrites: z.array(z.object({ path: z.string(), blob: z.string().nullable() })),
  /** How long the run took, without the install. */
  seconds: z.number().default(0),
});
export type Baseline = z.infer<typeof baselineSchema>;
