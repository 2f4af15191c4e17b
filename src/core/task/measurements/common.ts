import { z } from 'zod';

/** The fields of every kind of measurement. */
export const measuredSchema = z.object({
  /** The commit that is red. */
  base: z.string(),
  /** What a person types to repeat the measurement. */
  command: z.string(),
  /** Files that were written to define the measurement. They join the change, and no later stage may alter them. */
  files: z.array(z.object({ path: z.string(), blob: z.string() })),
});
