import { z } from 'zod';
import { measurementSchema } from './measurements/index.ts';
import { usedRuntimeSchema } from './runtimes.ts';
import { failureTypeSchema } from './test-run.ts';

export const severitySchema = z.enum(['critical', 'high', 'medium', 'low']);
export type Severity = z.infer<typeof severitySchema>;

export const findingSchema = z.object({
  severity: severitySchema,
  category: z.string(),
  path: z.string().nullable(),
  line: z.number().int().nullable(),
  title: z.string(),
  detail: z.string(),
  /** Set where it is a result of running code: one of the repository's own tools, or a test that the tester wrote. */
  basis: z.enum(['tool', 'test']).optional(),
});
export type Finding = z.infer<typeof findingSchema>;

const redTestSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** How it failed on the base commit. */
  message: z.string(),
});
export type RedTest = z.infer<typeof redTestSchema>;

/** Tests that Redgreen saw fail on the base commit, and that no later stage may alter. */
export const frozenTestsSchema = z.object({
  base: z.string(),
  level: z.enum(['test', 'suite']),
  /** Empty at suite level, and where the test file could not load until the change defined what it imports. */
  tests: z.array(redTestSchema),
  /** `hunks` holds the added blocks of lines, since a file may also contain other tests or code. */
  files: z.array(z.object({ path: z.string(), blob: z.string(), hunks: z.array(z.string()) })),
  /** The output of the failing run, if no individual test reported the failure. */
  output: z.string(),
});
export type FrozenTests = z.infer<typeof frozenTestsSchema>;

const proofSchema = z.union([
  /** These tests were red on the base commit, and are green on the tree. */
  z.object({ status: z.literal('proven'), frozen: frozenTestsSchema, command: z.string() }),
  z.object({ status: z.literal('proven'), measurement: measurementSchema }),
  /** `isTestAtFault` says that a better test could prove the same change. */
  z.object({ status: z.literal('unproven'), reason: z.string(), isTestAtFault: z.boolean().optional() }),
  /** The route calls for no failing test. */
  z.object({ status: z.literal('not-needed') }),
]);
export type Proof = z.infer<typeof proofSchema>;

/**
 * What makes red and green count as proof: both repeat, the tests execute the changed code and do not read its text,
 * and a planted case that must fail does.
 */
const proofRuleSchema = z.enum(['repeats', 'executes', 'canary']);
export type ProofRule = z.infer<typeof proofRuleSchema>;

/** What verification saw on one tree. Tests are given by name. */
export const evidenceSchema = z.object({
  proof: proofSchema,
  /** Null when the repository has no tests to run. */
  command: z.string().nullable(),
  /**
   * `affected` when the whole suite is too slow, and the rest is left to CI. `provisional` when the rest runs before the
   * push. `all` does not include the workspaces that are `leftOut`.
   */
  extent: z.enum(['all', 'affected', 'provisional', 'exit-code', 'none']),
  /** The folders of the workspaces whose tests did not run, because they do not depend on the change. */
  leftOut: z.array(z.string()).optional(),
  /** What the tests ran with. */
  runtimes: z.array(usedRuntimeSchema).default([]),
  /** Where the install got something else than the repository asks for. */
  installWarnings: z.array(z.string()).default([]),
  passed: z.number(),
  added: z.array(z.string()),
  failingOnBase: z.array(z.string()),
  /** Tests that need a database, the network or a similar resource. */
  cannotRunHere: z.array(z.string()),
  flaky: z.array(z.string()),
  /** Tests that passed on the base commit, and that a declared edit or a person's commit removed or skipped. */
  removed: z.array(z.string()),
  /** Tests that pass as the change edited them, and fail in their original form. */
  rewritten: z.array(z.string()).default([]),
  /** Why the results are incomplete, on the base commit too. The change is then unproven. */
  incomplete: z.string().nullable().default(null),
  /** The rules that a proven change met. `gap` says why one could not be applied, or only in part. */
  rules: z.array(z.object({ rule: proofRuleSchema, gap: z.string().nullable() })).default([]),
  /** Changed lines that no test needs. `removed` is set where only that part of them was left out. */
  unguarded: z.array(
    z.object({ path: z.string(), line: z.number(), lines: z.number(), removed: z.string().optional() }),
  ),
  /** How many reverted or mutated forms of the change were tried within the time budget. Null if it is unproven. */
  mutation: z.object({ tried: z.number(), of: z.number(), byWholeSuite: z.boolean() }).nullable().default(null),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** Why a stage rejected the work. */
export const failureSchema = z.object({
  type: failureTypeSchema,
  /** One sentence. */
  summary: z.string(),
  detail: z.string(),
  /** Equal for two failures that are the same but for times, addresses and line numbers. */
  fingerprint: z.string(),
  /** The frozen tests passed despite the failure, so the change is worth building on. */
  frozenPassed: z.boolean(),
  /** The names of the tests that failed, or of the files that did not load. */
  tests: z.array(z.string()).optional(),
  /** The functions that guided mode rewrote without success, so that the next attempt tries others. */
  tried: z.array(z.string()).optional(),
  /** The tests that `reproduce` submitted, oldest first: what their author said of each, and why it was of no use. */
  submissions: z.array(z.object({ summary: z.string(), reason: z.string() })).optional(),
});
export type Failure = z.infer<typeof failureSchema>;

export const reviewSchema = z.object({
  summary: z.string(),
  findings: z.array(findingSchema),
  /** Changed files that the gate was not shown. */
  unseen: z.array(z.string()),
  /** How many of the tester's own tests ran, how many of those the change turns green, and how many it fails. */
  ownTests: z.object({ ran: z.number(), redToGreen: z.number(), failing: z.number() }).optional(),
});
export type Review = z.infer<typeof reviewSchema>;

/** Tests of the tester's that fail on a change. They are run on each later change too, unless they are overruled. */
export const challengeSchema = z.object({
  /** The change that they first failed on. */
  tree: z.string(),
  files: z.array(z.object({ path: z.string(), content: z.string() })),
  tests: z.array(redTestSchema),
  /** The arbiter ruled that they are wrong. */
  isOverruled: z.boolean(),
});
export type Challenge = z.infer<typeof challengeSchema>;

export const verdictSchema = reviewSchema.extend({
  tree: z.string(),
  status: z.enum(['passed', 'failed', 'dismissed', 'incomplete', 'skipped']),
  /** The findings that block, or did until they were dismissed. `findings` holds the non-blocking ones. */
  blocking: z.array(findingSchema),
  /** The arbiter's reason for dismissing the blocking findings, or the full detail of a failure. */
  note: z.string(),
  /** The names of the tests behind a failure. */
  tests: z.array(z.string()).optional(),
});
export type Verdict = z.infer<typeof verdictSchema>;
