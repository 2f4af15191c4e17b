import type { Measurement } from '../../core/task/measurements/index.ts';
import type { MeasurementText } from './text.ts';

export function describeFlaky(_: Measurement<'flaky'>): MeasurementText {
  throw new Error('Not built yet.');
}
