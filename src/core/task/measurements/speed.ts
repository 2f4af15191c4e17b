import { z } from 'zod';
import { measuredSchema } from './common.ts';

/** What pairs of runs showed. A ratio is the time without the change over the time with it, within one pair. */
const timingSchema = z.object({
  pairs: z.int(),
  /** The pairs whose ratio reached the smallest gain that counts. */
  won: z.int(),
  /** The median ratio, and its quartiles. */
  ratio: z.number(),
  low: z.number(),
  high: z.number(),
  /** The median times. */
  baseSeconds: z.number(),
  changeSeconds: z.number(),
});
export type Timing = z.infer<typeof timingSchema>;

export const speedMeasurementSchema = measuredSchema.extend({
  kind: z.literal('speed'),
  /** The two parts of `command`. Only `run` is timed. */
  benchmark: z.object({ build: z.string().nullable(), run: z.string() }),
  /** `isSeeded` means that what the benchmark prints depends on the seed that it is given. */
  red: z.object({ seconds: z.number(), output: z.string(), isSeeded: z.boolean() }),
  green: timingSchema.extend({ gaps: z.array(z.string()) }).nullable(),
});
export type Benchmark = z.infer<typeof speedMeasurementSchema>['benchmark'];

/** The variable from which a benchmark makes its input. */
export const SEED_VARIABLE = 'BENCHMARK_SEED';
/** A smaller ratio could come from a constant difference between two checkouts, which no number of runs averages out. */
export const SMALLEST_GAIN = 1.1;
