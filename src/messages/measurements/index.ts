import type { MeasuredKind, Measurement } from '../../core/task/measurements/index.ts';
import { describeCheck } from './check.ts';
import { describeFlaky } from './flaky.ts';
import { describeSpeed } from './speed.ts';
import type { MeasurementText } from './text.ts';
import { describeUpgrade } from './upgrade.ts';

const DESCRIBERS: { readonly [K in MeasuredKind]: (measurement: Measurement<K>) => MeasurementText } = {
  check: describeCheck,
  upgrade: describeUpgrade,
  flaky: describeFlaky,
  speed: describeSpeed,
};

export function describeMeasurement<K extends MeasuredKind>(measurement: Measurement<K>): MeasurementText {
  return DESCRIBERS[measurement.kind](measurement);
}
