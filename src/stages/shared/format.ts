import type { StageContext } from '../../core/runner/stage.ts';

export interface Formatted {
  readonly tree: string;
  /** Why the command failed. The tree is then the one that was given. */
  readonly complaint: string | null;
}

/**
 * Runs the repository's `format` command, and keeps what it does to the files that were edited since `from`. It runs
 * in a checkout of its own, so that what it does to other files can never pass for a model's edit.
 */
export async function format(
  { checkouts, mirror: { trees } }: StageContext,
  from: string,
  tree: string,
): Promise<Formatted> {
  const project = await checkouts.project(tree);
  const edited = new Set((await trees.changes(from, tree)).map(({ path }) => path));
  if (!project.format || edited.size === 0) return { tree, complaint: null };

  await using checkout = await checkouts.editable(tree);
  const step = await project.format(checkout.sandbox);
  if (!step.ok) return { tree, complaint: `The repository's formatter, \`${step.command}\`, failed:\n${step.output}` };
  const changes = await trees.changes(tree, await checkout.capture());
  return {
    tree: await trees.graft(
      tree,
      changes.filter(({ path }) => edited.has(path)),
    ),
    complaint: null,
  };
}
