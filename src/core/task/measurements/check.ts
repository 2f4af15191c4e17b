import { z } from 'zod';
import { measuredSchema } from './common.ts';

/** One of the repository's own commands fails. Its `files` are the stricter settings that the issue asks for. */
export const checkMeasurementSchema = measuredSchema.extend({
  kind: z.literal('check'),
  red: z.object({ exitCode: z.number(), output: z.string() }),
  /** How often the command passed. */
  green: z.object({ runs: z.number() }).nullable(),
  /** What would be frozen, had the request not asked for it in the words of `quote`. */
  allowed: z.object({ quote: z.string(), paths: z.array(z.string()), suppressions: z.boolean() }).nullable(),
});
