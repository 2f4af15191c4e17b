import { explain, ok, problem, type Result } from './checklist.ts';

interface Leftover {
  /** Such as "issue #4". */
  readonly name: string;
  /** Returns whether there was anything to close or delete. */
  remove(): Promise<boolean>;
}

/** Undoes the self-test's writes. Each is added before it is sent, since a write can succeed and lose its response. */
export class CleanUp {
  readonly #leftovers: Leftover[] = [];

  add(leftover: Leftover): void {
    this.#leftovers.push(leftover);
  }

  /** Removes the newest first, and goes on after a failure. */
  async run(): Promise<Result> {
    const [removed, left, causes] = [[] as string[], [] as string[], new Set<string>()];
    for (const leftover of this.#leftovers.toReversed()) {
      try {
        if (await leftover.remove()) removed.push(leftover.name);
      } catch (error) {
        const { finding, detail = finding } = explain(error);
        left.push(leftover.name);
        causes.add(detail);
      }
    }
    const list = (names: readonly string[]): string => new Intl.ListFormat('en-GB').format(names);
    if (left.length > 0)
      return problem(`Left behind: ${list(left)}.`, 'Close or delete that by hand.', [...causes].join('\n'));
    return ok(removed.length > 0 ? `Closed or deleted ${list(removed)}.` : 'Nothing was created.');
  }
}
