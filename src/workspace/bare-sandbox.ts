import type { State } from '../core/task/state.ts';
import type { Task } from '../core/task/task.ts';
import { hashOf } from '../languages/trees.ts';
import type { Sandbox, SandboxProvider } from '../sandbox/types.ts';
import { Checkout } from './checkout.ts';
import type { Mirror } from './mirror.ts';
import { fetchedSubmodules } from './submodules.ts';

/** Fewer files than this are checked out too quickly to be worth a snapshot. */
export const MIN_FILES_FOR_SNAPSHOT = 2000;

interface BareSandboxDeps {
  readonly task: Pick<Task, 'repositoryId' | 'settings'> & { readonly state: Pick<State, 'pins'> };
  readonly mirror: Mirror;
  readonly sandboxes: SandboxProvider;
  readonly signal: AbortSignal;
}

/**
 * Opens a sandbox with no runtimes or dependencies. In a large repository it is a copy of a snapshot with a base commit's
 * files, so that a checkout writes only what differs. The commits of one month share that snapshot.
 */
export async function openBareSandbox({ task, mirror, sandboxes, signal }: BareSandboxDeps): Promise<Sandbox> {
  const [base, { image }] = [task.state.pins?.base, task.settings];
  if (!base || (await mirror.trees.paths(base)).length < MIN_FILES_FOR_SNAPSHOT) return sandboxes.open(signal, image);

  const tree = await mirror.trees.of(base);
  const date = await mirror.ancestry.dateOf(base);
  const name = hashOf(
    'files',
    [date?.getUTCFullYear(), date?.getUTCMonth()],
    await fetchedSubmodules(mirror.git, tree),
  );
  const key = { repositoryId: task.repositoryId, name };
  const restored = await sandboxes.restore(key, signal, image);
  if (restored) return restored;

  await using checkout = new Checkout(await sandboxes.open(signal, image), mirror);
  await checkout.switchTo(tree);
  await checkout.sandbox.snapshot(key);
  return (await sandboxes.restore(key, signal, image)) ?? sandboxes.open(signal, image);
}
