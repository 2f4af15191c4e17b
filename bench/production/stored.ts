import { floodBoth } from './flood.ts';
import type { Figure, Setting } from './measure.ts';

const MIN_RATIO = 0.8;

export async function stored(setting: Setting): Promise<Figure[]> {
  const flood = { perRound: 2000, isStored: true };
  const { product, baseline } = await floodBoth(setting, { ...flood, act: (issue) => issue.label() });
  return [
    {
      name: 'Deliveries stored and answered',
      unit: '/s',
      value: product,
      baseline: { name: 'Bare Probot, one insert', value: baseline },
      target: `${MIN_RATIO} times or more`,
      isMet: product >= baseline * MIN_RATIO,
    },
  ];
}
