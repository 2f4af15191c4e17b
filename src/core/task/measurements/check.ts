import { z } from 'zod';
import { measuredSchema } from './common.ts';

export const checkMeasurementSchema = measuredSchema.extend({
  kind: z.literal('check'),
  red: z.object({}),
  green: z.object({}).nullable(),
});
