import type { Measurement } from '../../core/task/measurements/index.ts';
import type { MeasurementText } from './text.ts';

export function describeSpeed(_: Measurement<'speed'>): MeasurementText {
  throw new Error('Not built yet.');
}
