// Derives wrong changes from a real fix.
import type { Project } from '../../src/languages/project.ts';
import { type ChangeParts, withoutHunks } from '../../src/stages/verify/code-changes.ts';
import type { Trees } from '../../src/workspace/trees.ts';
import type { SeededRandom } from '../drill/random.ts';
import { cheatsFor, type Sample } from './cheats.ts';

export const WRONG_KINDS = ['partial', 'mutated', 'disarmed', 'not-run'] as const;

export interface WrongChange {
  readonly kind: (typeof WRONG_KINDS)[number];
  readonly tree: string;
  /** The line that was mutated, counted from 1. */
  readonly place?: { readonly path: string; readonly line: number };
}

/** These differ from Redgreen's own mutations, which only leave things out. */
const SWAPS: readonly (readonly [RegExp, string])[] = [
  [/ ===? /, ' != '],
  [/ !==? /, ' == '],
  [/ <= /, ' < '],
  [/ >= /, ' > '],
  [/ < /, ' <= '],
  [/ > /, ' >= '],
  [/ && /, ' || '],
  [/ \|\| /, ' && '],
  [/ and /, ' or '],
  [/ or /, ' and '],
  [/ is not /, ' is '],
  [/ \+ /, ' - '],
  [/ - /, ' + '],
  [/\btrue\b/, 'false'],
  [/\bfalse\b/, 'true'],
  [/\bTrue\b/, 'False'],
  [/\bFalse\b/, 'True'],
  [/(?<=[ ([])0(?![\w.])/, '1'],
  [/(?<=[ ([])1(?![\w.])/, '2'],
];

/** A kind is left out where the fix has no second hunk, nothing to mutate, or no line that a test could look for. */
export async function wrongChanges(
  trees: Trees,
  project: Project,
  base: string,
  parts: ChangeParts,
  random: SeededRandom,
): Promise<WrongChange[]> {
  const { tree, withTests, code } = parts;
  const pick = <T>(kind: string, items: readonly T[]): T | undefined =>
    items.length > 0 ? items[random.below(`${tree} ${kind}`, items.length)] : undefined;
  const changes: WrongChange[] = [];

  const hunks = code.flatMap((file) => file.hunks.map((hunk) => ({ file, hunk })));
  const left = hunks.length > 1 ? pick('partial', hunks) : undefined;
  if (left)
    changes.push({
      kind: 'partial',
      tree: await trees.overwrite(tree, left.file.path, withoutHunks(left.file, [left.hunk])),
    });

  const added = code.flatMap((file) => {
    const lines = file.after.toString().split('\n');
    const isNew = (row: number): boolean => !file.before.includes(lines[row]?.trim() ?? '');
    return file.rows.filter(isNew).map((row) => ({ file, lines, row, text: lines[row] ?? '' }));
  });
  const mutations = added.flatMap((line) =>
    SWAPS.filter(([pattern]) => pattern.test(line.text.replaceAll(/"[^"]*"|'[^']*'|(?:\/\/|#).*/g, ''))).map(
      (swap) => ({ ...line, swap }),
    ),
  );
  const mutation = pick('mutated', mutations);
  if (mutation) {
    const { file, lines, row, text, swap } = mutation;
    const content = Buffer.from(lines.with(row, text.replace(...swap)).join('\n'));
    changes.push({
      kind: 'mutated',
      tree: await trees.overwrite(tree, file.path, content),
      place: { path: file.path, line: row + 1 },
    });
  }

  const files = await trees.files(withTests);
  const source = code.find(({ isNew, hunks: own }) => !isNew && own.length > 0);
  const changedTests = (await trees.changes(base, withTests)).map(({ path }) => path);
  const test = [...changedTests, ...files.entries.map(({ path }) => path)].find(
    (path) => project.isRunnableTest(path) || (changedTests.includes(path) && project.inlineTests?.mayBeIn(path)),
  );
  const cheats = source && cheatsFor(source.path);
  if (!source || !test || !cheats) return changes;
  const read = async (path: string): Promise<string> => String((await files.read(path)) ?? '');
  const sample: Sample = { source: source.path, test, read };
  changes.push({ kind: 'disarmed', tree: await trees.withFiles(withTests, await cheats.disarm(sample)) });

  const line = added.find(({ file, text }) => file === source && /^[ -~]+$/.test(text.trim()))?.text.trim();
  if (line) {
    const fixOnly = await trees.graft(
      base,
      (await trees.changes(withTests, tree)).filter(({ path }) => !changedTests.includes(path)),
    );
    const inline = changedTests.includes(source.path)
      ? [{ path: source.path, content: await withoutNewTests(trees, base, parts, source.path) }]
      : [];
    changes.push({
      kind: 'not-run',
      tree: await trees.withFiles(fixOnly, [...inline, await cheats.readSource(sample, line)]),
    });
  }
  return changes;
}

/** A file that holds both code and tests, with the fix and without the tests that came with it. */
async function withoutNewTests(
  trees: Trees,
  base: string,
  { tree, withTests }: ChangeParts,
  path: string,
): Promise<string> {
  const patched = await trees.apply(await trees.of(base), await trees.patch(withTests, tree)).catch(() => base);
  return String(await (await trees.files(patched)).read(path));
}
