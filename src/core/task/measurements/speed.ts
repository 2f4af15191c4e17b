import { z } from 'zod';
import { measuredSchema } from './common.ts';

export const speedMeasurementSchema = measuredSchema.extend({
  kind: z.literal('speed'),
  red: z.object({}),
  green: z.object({}).nullable(),
});
