export interface Setting {
  /** A PostgreSQL server on which databases may be made. */
  readonly databaseServer: string;
  /** Small sizes, to see that a measure runs. Its figure then means little. */
  readonly isQuick: boolean;
}

export interface Figure {
  readonly name: string;
  readonly unit: string;
  readonly value: number;
  readonly baseline?: { readonly name: string; readonly value: number };
  readonly target: string;
  readonly isMet: boolean;
}

export type Measure = (setting: Setting) => Promise<Figure[]>;

/** The nearest-rank percentile. */
export function percentile(values: readonly number[], share: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
  if (value === undefined) throw new Error('Nothing was measured.');
  return value;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** The median of each side. They take turns at going first, so that a drift of the machine falls on both. */
export async function inRounds(
  rounds: number,
  sides: Readonly<Record<'product' | 'baseline', () => Promise<number>>>,
): Promise<Record<'product' | 'baseline', number>> {
  const seen = { product: [] as number[], baseline: [] as number[] };
  const order: (keyof typeof sides)[] = ['product', 'baseline'];
  for (let round = 0; round < rounds; round++) {
    for (const side of order) seen[side].push(await sides[side]());
    order.reverse();
  }
  console.error(`  measured ${seen.product.map(shown).join(', ')}; baseline ${seen.baseline.map(shown).join(', ')}`);
  return { product: median(seen.product), baseline: median(seen.baseline) };
}

export function shown(value: number): string {
  return value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 });
}
