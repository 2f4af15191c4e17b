import type { Measurement } from '../../core/task/measurements/index.ts';
import { count, oneLine } from '../../lib/format.ts';
import type { MeasurementText } from './text.ts';

export function describeCheck({ command, files, red, green, allowed }: Measurement<'check'>): MeasurementText {
  const settings = files.map(({ path }) => `\`${path}\``).join(', ');
  const changeable = allowed?.paths.map((path) => `changes to \`${path}\``) ?? [];
  const exceptions = [...changeable, ...(allowed?.suppressions ? ['new suppressions'] : [])].join(', ');
  const frozen = 'The command, its scripts and its settings are frozen, and no suppression may be added';
  return {
    title: 'The failing check now passes',
    red: `${settings && `With the new ${settings}, `}\`${command}\` exits with ${red.exitCode}.`,
    output: red.output,
    green: green && `It exits with 0, in each of ${count(green.runs, 'run')} on a fresh checkout.`,
    notes: [
      exceptions ? `${frozen}, except for ${exceptions}.` : `${frozen}.`,
      ...(allowed ? [`The request asks for that: “${oneLine(allowed.quote)}”`] : []),
    ],
    gaps: [],
  };
}
