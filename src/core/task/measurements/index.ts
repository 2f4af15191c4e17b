import { z } from 'zod';
import { checkMeasurementSchema } from './check.ts';
import { flakyMeasurementSchema } from './flaky.ts';
import { speedMeasurementSchema } from './speed.ts';
import { upgradeMeasurementSchema } from './upgrade.ts';

/**
 * The evidence for work that no new test can show. `red` is what the base commit showed, and is frozen like a test.
 * `green` is what a change showed, and is set only in that change's proof.
 */
export const measurementSchema = z.discriminatedUnion('kind', [
  checkMeasurementSchema,
  upgradeMeasurementSchema,
  flakyMeasurementSchema,
  speedMeasurementSchema,
]);

type AnyMeasurement = z.infer<typeof measurementSchema>;
export type MeasuredKind = AnyMeasurement['kind'];
export type Measurement<K extends MeasuredKind = MeasuredKind> = {
  [Each in K]: Extract<AnyMeasurement, { kind: Each }> & { kind: Each };
}[K];
