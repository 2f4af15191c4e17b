/** The periods to choose from, in weeks. Each includes the current week. */
export const SPANS = ['12', '26', '52'] as const;

/** Returns the start of a week in UTC. */
export function monday(now: Date, weeksAgo: number): Date {
  const sinceMonday = (now.getUTCDay() + 6) % 7;
  return new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate() - sinceMonday - 7 * weeksAgo));
}
