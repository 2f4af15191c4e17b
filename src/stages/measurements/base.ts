import type { ProofContext } from '../../core/runner/stage.ts';
import type { Measurement } from '../../core/task/measurements/index.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';

/** The base commit's tree, with the measurement's files as the change has them. */
export async function baseWithFrozenFiles({ state, mirror }: ProofContext, { files }: Measurement): Promise<string> {
  const { base } = pinsOf(state);
  const changes = await mirror.trees.changes(base, changeOf(state).tree);
  return mirror.trees.graft(
    base,
    changes.filter(({ path }) => files.some((file) => file.path === path)),
  );
}
