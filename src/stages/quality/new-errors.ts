import type { Diagnostic } from '../../languages/project.ts';
import type { Trees } from '../../workspace/trees.ts';

interface LocatedError extends Diagnostic {
  /** The text of its line, without the indentation. */
  readonly code: string;
  /** Whether its line is one that the other tree does not have. */
  readonly isOnChangedLine: boolean;
}

/** Masks numbers in the message, since a quoted line number or count can change while the error stays the same. */
const messageKey = ({ rule, message }: LocatedError): string => `${rule}\0${message.replace(/\b\d+\b/g, '#')}`;

/** Keys for matching an old error with a new one, the most certain first. A key is null where it does not apply. */
const IDENTITIES: readonly ((error: LocatedError) => string | null)[] = [
  // Its line is where it was, or has shifted.
  (error) => `${messageKey(error)}\0${error.path}\0${error.code}`,
  // Its line has moved to another file, or the file was renamed.
  (error) => (error.isOnChangedLine ? `${messageKey(error)}\0${error.code}` : null),
  // Its line was edited.
  (error) => `${messageKey(error)}\0${error.path}`,
];

/** The errors of `after` that `before` does not account for. Each old error excuses one new one at most. */
export function newErrors(before: readonly LocatedError[], after: readonly LocatedError[]): LocatedError[] {
  const old = new Set(before);
  // Match errors on changed lines last, so that of two identical errors, the one on a changed line is blamed.
  const unmatched = new Set(after.toSorted((a, b) => Number(a.isOnChangedLine) - Number(b.isOnChangedLine)));
  for (const identity of IDENTITIES) {
    const candidates = Map.groupBy(old, identity);
    candidates.delete(null);
    for (const error of unmatched) {
      const match = candidates.get(identity(error))?.pop();
      if (!match) continue;
      old.delete(match);
      unmatched.delete(error);
    }
  }
  return after.filter((error) => unmatched.has(error));
}

/** Looks up the lines of errors that were found in `tree`. */
export async function locateErrors(
  trees: Trees,
  errors: readonly Diagnostic[],
  tree: string,
  other: string,
): Promise<LocatedError[]> {
  const byPath = Map.groupBy(errors, ({ path }) => path);
  const changed = new Set((await trees.changes(other, tree)).map(({ path }) => path));
  const files = await trees.files(tree);
  const located: LocatedError[] = [];
  for await (const { file, bytes } of files.readMany(files.entries.filter(({ path }) => byPath.has(path)))) {
    const lines = bytes.toString().split('\n');
    const hunks = changed.has(file.path) ? await trees.hunks(other, tree, file.path) : [];
    for (const error of byPath.get(file.path) ?? []) {
      const isOnChangedLine = hunks.some(
        ({ after }) => error.line > after.start && error.line <= after.start + after.count,
      );
      located.push({ ...error, code: lines[error.line - 1]?.trim() ?? '', isOnChangedLine });
    }
    byPath.delete(file.path);
  }
  const untracked = [...byPath.values()].flat().map((error) => ({ ...error, code: '', isOnChangedLine: false }));
  return [...located, ...untracked];
}
