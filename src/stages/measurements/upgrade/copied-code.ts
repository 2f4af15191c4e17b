import type { ProofContext } from '../../../core/runner/stage.ts';
import { changeOf, pinsOf } from '../../../core/task/state.ts';
import type { InstalledPackage } from '../../../languages/upgrades.ts';
import type { Shell } from '../../../sandbox/types.ts';

/** Shorter lines, and fewer of them, are the same in unrelated code by chance. */
const MIN_LINE_CHARS = 20;
const MIN_LINES = 10;
const MAX_LINES = 5000;
const SEARCH_MS = 60_000;

/** The first source file whose new lines come mostly from these copies. `shell` is the sandbox that has the copies. */
export async function findCopiedFile(
  { mirror: { trees }, checkouts, state }: ProofContext,
  shell: Shell,
  copies: readonly InstalledPackage[],
): Promise<string | null> {
  const [{ startTree }, { tree }] = [pinsOf(state), changeOf(state)];
  const locations = copies.flatMap(({ location }) => location || []);
  const changes = (await trees.changes(state.resetTree ?? startTree, tree)).filter(({ added }) => added >= MIN_LINES);
  if (locations.length === 0 || changes.length === 0) return null;
  const project = await checkouts.project(startTree);
  const generated = await trees.generatedPaths(
    tree,
    changes.map(({ path }) => path),
  );
  for (const { path, before, after } of changes) {
    if (!project.isSource(path) || generated.includes(path)) continue;
    const added = [...linesOf(await trees.content(after)).difference(linesOf(await trees.content(before)))].slice(
      0,
      MAX_LINES,
    );
    if (added.length < MIN_LINES) continue;
    const argv = ['grep', '-rhoIF', '--exclude=*.md', '-f', '-', '--', ...locations];
    const { stdout } = await shell.run({ argv, stdin: Buffer.from(added.join('\n')), timeoutMs: SEARCH_MS });
    if (linesOf(stdout).size >= Math.max(MIN_LINES, added.length / 2)) return path;
  }
  return null;
}

function linesOf(content: Buffer): Set<string> {
  const lines = content.toString().split('\n');
  return new Set(lines.map((line) => line.trim()).filter((line) => line.length >= MIN_LINE_CHARS));
}
