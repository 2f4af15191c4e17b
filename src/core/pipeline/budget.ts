import type { Overrun } from '../task/stop.ts';

const WARN_AT = 0.8;
const UNITS = ['usd', 'tokens', 'minutes'] as const;

export type Amounts = Readonly<Record<Overrun['unit'], number>>;

export interface Budget {
  readonly scope: Overrun['scope'];
  /** Null where there is no limit. */
  readonly limits: Readonly<Record<Overrun['unit'], number | null>>;
  /** Dollars count the calls whose price is known; the token limit holds for the rest. */
  readonly used: Amounts;
}

function usedUpTo(budgets: readonly Budget[], share: number): Overrun[] {
  return budgets.flatMap(({ scope, limits, used }) =>
    UNITS.flatMap((unit) => {
      const limit = limits[unit];
      return limit !== null && used[unit] >= limit * share ? [{ scope, unit, used: used[unit], limit }] : [];
    }),
  );
}

export function overrun(budgets: readonly Budget[]): Overrun | null {
  return usedUpTo(budgets, 1)[0] ?? null;
}

export function nearlySpent(budgets: readonly Budget[]): Overrun[] {
  return usedUpTo(budgets, WARN_AT);
}
