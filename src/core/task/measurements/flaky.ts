import { z } from 'zod';
import { measuredSchema } from './common.ts';

/** How a flaky test is run. */
const conditionSchema = z.object({
  /** Only the chosen tests, all of their files, or the whole suite. */
  scope: z.enum(['tests', 'files', 'suite']),
  isLoaded: z.boolean(),
  isShuffled: z.boolean(),
});
export type Condition = z.infer<typeof conditionSchema>;

const tallySchema = z.object({ runs: z.number(), failures: z.number() });
export type Tally = z.infer<typeof tallySchema>;

const trialSchema = tallySchema.extend({ condition: conditionSchema });
export type Trial = z.infer<typeof trialSchema>;

export const flakyMeasurementSchema = measuredSchema.extend({
  kind: z.literal('flaky'),
  /** The trial whose condition the change is run under. */
  red: trialSchema.extend({
    /** The files that are run. Unlike `files`, they may be edited. */
    testFiles: z.array(z.string()),
    /** The tests that must pass in every run. Empty where the command gives only an exit code. */
    tests: z.array(
      z.object({
        id: z.string(),
        name: z.string(),
        selector: z.array(z.string()).optional(),
        file: z.string().nullable(),
        failures: z.number(),
      }),
    ),
    /** The first few seeds by which a shuffled run failed. */
    seeds: z.array(z.number()),
    /** A run that takes longer than this has hung. */
    maxSeconds: z.number(),
    /** The first failure. */
    output: z.string(),
    otherTrials: z.array(trialSchema),
    gaps: z.array(z.string()),
  }),
  green: z
    .object({
      /** None of them failed. */
      runs: z.number(),
      /** The base commit's runs between those. */
      control: tallySchema,
      editedTests: z.array(z.string()),
      gaps: z.array(z.string()),
    })
    .nullable(),
});
