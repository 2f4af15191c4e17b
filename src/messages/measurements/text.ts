/**
 * A measurement in whole sentences, with code between backticks. It is plain text, which the pull request, the
 * dashboard and the prompts each render in their own way.
 */
export interface MeasurementText {
  /** A few words on what is proven, without a full stop. The tester's check has them as its title. */
  readonly title: string;
  /** What the base commit showed. */
  readonly red: string;
  /** What was printed there. It may be empty. */
  readonly output: string;
  /** What the change showed. Null until it is proven. */
  readonly green: string | null;
  /** Further facts. */
  readonly notes: readonly string[];
  /** What could not be checked. */
  readonly gaps: readonly string[];
}
