import type { Section } from '../../agent/sections.ts';
import type { ProofContext, StageContext } from '../../core/runner/stage.ts';
import type { MeasuredKind, Measurement } from '../../core/task/measurements/index.ts';
import type { Outcome, Reproduction } from '../../core/task/outcome.ts';
import type { RuleInput } from '../guard/rules.ts';
import type { TestProblem } from '../verify/problems.ts';
import type { Suite } from '../verify/suite.ts';

/** How one kind of work is proven when no new test can show it. Each function is its part of one stage. */
export interface Method<K extends MeasuredKind> {
  /** `reproduce`: defines the measurement, and takes it on the base commit. */
  reproduce(context: StageContext): Promise<Outcome<Reproduction>>;
  /** `code`: what the coder needs beyond the measurement's own description. */
  briefing?(context: StageContext, measurement: Measurement<K>): Promise<Section[]>;
  /** `guard`: how a change alters what is frozen, apart from the measurement's `files`. Each sentence says what to undo. */
  violations(input: RuleInput, measurement: Measurement<K>): Promise<string[]>;
  /**
   * `verify`: measures the change, once it has broken no test. `suite` is null if no test could run. In a follow-up,
   * people may have edited the change, and the base commit may be a later one than the measurement's.
   */
  confirm(context: ProofContext, measurement: Measurement<K>, suite: Suite | null): Promise<Judgement<K>>;
}

export type Judgement<K extends MeasuredKind = MeasuredKind> =
  | { readonly status: 'proven'; readonly measurement: Measurement<K> }
  /** The change is at fault, and goes back to the coder. */
  | { readonly status: 'failed'; readonly problem: TestProblem }
  /** With `isTestAtFault`, a better measurement could prove the same change, so `reproduce` gets another try. */
  | { readonly status: 'unproven'; readonly reason: string; readonly isTestAtFault?: boolean };
