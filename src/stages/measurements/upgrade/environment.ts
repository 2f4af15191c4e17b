import type { ProofContext } from '../../../core/runner/stage.ts';
import { pinsOf } from '../../../core/task/state.ts';
import type { FolderUpgrader, InstalledPackage } from '../../../languages/upgrades.ts';

/** The base commit decides which toolchain reads the versions, so that a change cannot bring its own. */
export async function upgraderOf({ checkouts, state }: ProofContext, folder: string): Promise<FolderUpgrader | null> {
  return (await checkouts.project(pinsOf(state).base)).upgraderFor(folder);
}

/** What a fresh checkout of a tree installs. Null if that cannot be read. */
export async function installedIn(
  { checkouts, mirror }: ProofContext,
  upgrader: FolderUpgrader,
  treeish: string,
): Promise<InstalledPackage[] | null> {
  await using checkout = await checkouts.installed(await mirror.trees.of(treeish));
  return await upgrader.installed(checkout.sandbox);
}
