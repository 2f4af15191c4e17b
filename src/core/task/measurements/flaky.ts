import { z } from 'zod';
import { measuredSchema } from './common.ts';

export const flakyMeasurementSchema = measuredSchema.extend({
  kind: z.literal('flaky'),
  red: z.object({}),
  green: z.object({}).nullable(),
});
