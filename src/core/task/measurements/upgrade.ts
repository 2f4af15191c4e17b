import { z } from 'zod';
import { measuredSchema } from './common.ts';

export const upgradeMeasurementSchema = measuredSchema.extend({
  kind: z.literal('upgrade'),
  red: z.object({}),
  green: z.object({}).nullable(),
});
