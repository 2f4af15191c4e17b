import type { Measurement } from '../../core/task/measurements/index.ts';
import type { MeasurementText } from './text.ts';

export function describeCheck(_: Measurement<'check'>): MeasurementText {
  throw new Error('Not built yet.');
}
