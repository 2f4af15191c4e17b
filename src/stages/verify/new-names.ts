import { outlineOf } from '../../codemap/outline.ts';
import type { Definition } from '../../codemap/types.ts';
import type { ProofContext } from '../../core/runner/stage.ts';
import type { Hunk } from '../../workspace/trees.ts';
import { mayUseAnyName, requestNames, testMentions } from '../shared/missing-names.ts';
import type { AlteredCheckout } from './altered-checkout.ts';
import { type ChangeParts, type CodeFile, withoutHunks } from './code-changes.ts';
import { type FrozenRuns, MET, type RuleResult, weakTest } from './frozen-runs.ts';

/**
 * A test for a bug must not pass merely because the change adds a name that the issue never gave. The reproduce stage
 * reads that from error messages. This shows it by a run, whatever the message: every edit of an existing function is
 * undone, and the tests must then fail.
 */
export async function needsMoreThanNewNames(
  context: ProofContext,
  runs: FrozenRuns,
  { code }: ChangeParts,
  checkout: AlteredCheckout,
): Promise<RuleResult> {
  if (mayUseAnyName(context.state)) return MET;
  const files = [];
  for (const file of code) {
    files.push({
      file,
      old: await definitionsIn(file.path, file.before),
      now: await definitionsIn(file.path, file.after),
    });
  }
  const known = new Set(files.flatMap(({ old }) => old.map(({ name }) => name)));
  const name = files
    .flatMap(({ now }) => now.map((definition) => definition.name))
    .find((each) => !known.has(each) && testMentions(runs.frozen.files, each) && !requestNames(context, each));
  if (name === undefined) return MET;

  const additionsOnly = files.map(({ file, old }) => ({ path: file.path, content: withoutEditsOf(old, file) }));
  const run = await runs.on(checkout, additionsOnly);
  return runs.isGreen(run)
    ? weakTest(
        `The tests need only the new name \`${name}\`, which the issue does not give, and pass with all existing code as it was.`,
      )
    : MET;
}

async function definitionsIn(path: string, bytes: Buffer): Promise<readonly Definition[]> {
  return (await outlineOf(path, bytes.toString()))?.definitions ?? [];
}

/** A method that is added to a class is no edit of that class, so only functions and values count. */
function withoutEditsOf(definitions: readonly Definition[], file: CodeFile): Buffer {
  const isEdit = ({ before: { start, count } }: Hunk): boolean =>
    definitions.some(({ kind, line, to }) => {
      const overlaps = count === 0 ? start >= line && start < to : start < to && start + count >= line;
      return overlaps && (kind === 'function' || kind === 'value');
    });
  return withoutHunks(file, file.hunks.filter(isEdit));
}
