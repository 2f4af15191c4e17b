import { isUtf8 } from 'node:buffer';
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Git } from '../../../workspace/git.ts';
import type { Mirror } from '../../../workspace/mirror.ts';
import type { Instance } from './instances.ts';
import type { Prediction } from './predictions.ts';

/**
 * Turns a tree into a patch that the harness can apply before the hidden tests. The harness resets the files that
 * `test_patch` modifies, so the change may touch those. But `test_patch` fails to apply if a file that it adds exists.
 */
export async function patchFor(
  { git, trees }: Mirror,
  { base_commit: base, test_patch }: Instance,
  tree: string,
): Promise<Pick<Prediction, 'model_patch' | 'left_out'>> {
  const { stdout } = await git.attempt(['apply', '--numstat', '-z'], { input: test_patch ?? '' });
  const hidden = new Set(
    stdout
      .toString()
      .split('\0')
      .map((line) => line.replace(/^\S+\t\S+\t/, '')),
  );
  const changes = await trees.changes(base, tree);
  const clashing = changes.filter(({ path, before }) => !before && hidden.has(path)).map(({ path }) => path);
  const submitted = await trees.graft(
    tree,
    clashing.map((path) => ({ path, after: null })),
  );
  const patch = await trees.patch(base, submitted);
  return { model_patch: String(isUtf8(patch) ? patch : await binaryPatch(git, base, submitted)), left_out: clashing };
}

/** JSON cannot carry text in an encoding other than UTF-8, but it can carry git's form for binary files. */
async function binaryPatch(git: Git, from: string, to: string): Promise<Buffer> {
  const attributes = resolve(git.dir, 'all-binary');
  await writeFile(attributes, '* -diff\n');
  return git.bytes(['diff-tree', '-r', '--binary', from, to], { config: { 'core.attributesFile': attributes } });
}
