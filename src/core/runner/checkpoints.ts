import type { SavedPatch } from '../../store/tasks.ts';
import type { Mirror } from '../../workspace/mirror.ts';
import type { Host } from '../task/host.ts';
import type { Outcome } from '../task/outcome.ts';
import type { State } from '../task/state.ts';

/** Every tree that the task may still need. */
function treesOf(state: State): Set<string> {
  const candidates = [
    state.candidate,
    state.preRefactorCandidate,
    state.withoutTestersTests,
    ...state.attempts.map(({ candidate }) => candidate),
  ];
  const trees = [
    state.pins?.startTree,
    state.resetTree,
    state.attemptBaseTree,
    ...candidates.map((candidate) => candidate?.change.tree),
  ];
  return new Set(trees.filter((tree) => typeof tree === 'string'));
}

/** The patches that let any machine rebuild the trees that are new in a state. */
export async function patchesFor(mirror: Mirror, before: State, after: State): Promise<SavedPatch[]> {
  const against = after.pins?.start;
  if (!against) return [];
  const trees = [...treesOf(after).difference(treesOf(before))];
  return Promise.all(trees.map(async (tree) => ({ tree, against, patch: await mirror.trees.patch(against, tree) })));
}

/** Restores the commits and trees of a saved task into this machine's mirror. Returns null on success. */
export async function restore(
  state: State,
  patches: readonly SavedPatch[],
  mirror: Mirror,
  host: Host,
): Promise<Outcome<never> | null> {
  const { trees, history } = mirror;
  if (!state.pins) return null;
  const { base, start, trusted } = state.pins;
  const hasCommits = async (): Promise<boolean> =>
    (await Promise.all([base, start, trusted].map((sha) => history.has(sha)))).every(Boolean);
  if (!(await hasCommits())) {
    const fetched = await host.fetch();
    if (fetched.status !== 'passed') return fetched;
    if (!(await hasCommits()))
      return {
        status: 'errored',
        reason: 'The commits that the task built on are gone from the repository. Start a new task.',
        retry: 'never',
      };
  }
  for (const { tree, against, patch } of patches) {
    if (!(await history.has(tree)) && (await history.has(against))) await trees.apply(against, patch);
  }
  if (state.commit) await history.commit(state.commit);
  return null;
}
