/** What the operator has set up beside the model. */
export interface Services {
  /** The operator's own secrets, which no query and no commit may hold. */
  readonly secrets: readonly string[];
}
