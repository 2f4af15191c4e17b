/**
 * A command-line agent that the operator has named for the code stage. In `argv`, `env` and `files`, `{token}` stands
 * for the gateway's key, `{model}` for the model's id, `{window}` for its size and `{task}` for the file that holds the
 * task. `GATEWAY_URL` works in the first two.
 */
export interface Coder {
  /** Safe to post: a preset's name, or a program's without its folder. */
  readonly name: string;
  /** The program first. It also gets the task on standard input. */
  readonly argv: readonly [string, ...string[]];
  readonly env: Readonly<Record<string, string>>;
  /** Written before it starts, by their paths in its home. */
  readonly files: Readonly<Record<string, string>>;
  /** Arguments with which it starts and ends without a model. Null when none are known. */
  readonly probe: readonly string[] | null;
  /** Files and folders of the host that it needs besides its installation. */
  readonly paths: readonly string[];
  /** For one attempt, with the runs that mend its slips. */
  readonly minutes: number;
}
