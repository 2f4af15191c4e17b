import type { Measurement } from '../../core/task/measurements/index.ts';
import type { MeasurementText } from './text.ts';

export function describeUpgrade(_: Measurement<'upgrade'>): MeasurementText {
  throw new Error('Not built yet.');
}
