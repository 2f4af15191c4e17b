import type { Limits } from '../core/task/settings.ts';

/** The most that the operator lets a repository ask for, keyed like its limits. Null is no ceiling. */
export type Ceilings = Readonly<Limits>;

export function clampLimits(limits: Limits, ceilings: Ceilings): Limits {
  const clamped = { ...limits };
  for (const key of Object.keys(ceilings) as (keyof Limits)[]) {
    const ceiling = ceilings[key];
    if (ceiling !== null) clamped[key] = Math.min(limits[key] ?? ceiling, ceiling);
  }
  return clamped;
}
