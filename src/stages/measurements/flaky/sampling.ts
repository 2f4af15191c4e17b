// What `search.ts` and `control.ts` decide from. They run nothing themselves, so a simulation can drive them.

/** One run of the tests that are watched. A test that was skipped, or is unknown to the run, is in neither list. */
export interface Sample {
  readonly passed: readonly string[];
  readonly failed: readonly string[];
  /** The run got to none of the tests, as when the runner refuses a flag. */
  readonly isEmpty: boolean;
  /** Why the first of them failed. */
  readonly output: string;
}

/** One checkout, in which the tests are run again and again. */
export interface Repeater extends AsyncDisposable {
  /** The seed matters only to a shuffled run. */
  runOnce(seed: number): Promise<Sample>;
}

export interface Sampler<Variant> {
  /** Each call gives a fresh checkout. */
  open(variant: Variant): Promise<Repeater>;
  /** As `Math.random`. */
  random(): number;
  /** No run starts once this is 0 or less. */
  secondsLeft(): number;
}

/** Every runner takes a seed of up to this size. */
const MAX_SEED = 99_999;

export function drawSeed({ random }: Pick<Sampler<unknown>, 'random'>): number {
  return 1 + Math.floor(random() * MAX_SEED);
}
