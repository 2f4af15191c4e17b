import { floodBoth } from './flood.ts';
import type { Figure, Setting } from './measure.ts';

const MIN_RATIO = 0.85;

/** A comment that holds no command: an event that Redgreen subscribes to, and must read to know that it can be ignored. */
export async function irrelevant(setting: Setting): Promise<Figure[]> {
  const flood = { perRound: 4000, isStored: false };
  const { product, baseline } = await floodBoth(setting, { ...flood, act: (issue) => issue.comment('I see it too.') });
  return [
    {
      name: 'Irrelevant deliveries',
      unit: '/s',
      value: product,
      baseline: { name: 'Bare Probot, empty handler', value: baseline },
      target: `${MIN_RATIO} times or more`,
      isMet: product >= baseline * MIN_RATIO,
    },
  ];
}
