import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Heads } from '../../core/task/host.ts';
import { type CommitResult, failed, type Merge, type Outcome, passed } from '../../core/task/outcome.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import { redact } from '../../lib/redact.ts';
import { commitMessage } from '../../messages/commit-message.ts';

/** Makes the commit, which is saved before it is pushed, unless the branches have moved in a way that matters. */
export const commit = defineStage({ name: 'commit', run });

async function run(context: StageContext): Promise<Outcome<CommitResult>> {
  const { task, state, host, mirror, checkouts, secrets } = context;
  const preflight = await host.preflight();
  if (preflight.status !== 'passed') return preflight;
  const heads = await host.fetch();
  if (heads.status !== 'passed') return heads;
  const merge = await (heads.output.head
    ? ontoNewHead(context, heads.output, heads.output.head)
    : ontoNewBase(context, heads.output));
  if (merge === 'unrelated')
    return failed({ type: 'patch', summary: 'The branch shares no history with its base any more.' });
  if (merge) return passed({ status: 'moved', merge });

  const { base, start, startTree } = pinsOf(state);
  const identity = await host.commitAuthor();
  if (identity.status !== 'passed') return identity;
  const { author, issue } = identity.output;
  const project = await checkouts.project(startTree);
  const changes = await mirror.trees.changes(startTree, changeOf(state).tree);
  const paths = changes.map(({ path }) => path).filter((path) => !project.isTest(path));
  const fields = {
    tree: changeOf(state).tree,
    parents: state.kind === 'update' ? [start, base] : [start],
    message: redact(commitMessage({ task, issue, author, paths }), secrets),
    author,
    time: Math.floor(Date.now() / 1000),
  };
  return passed({ status: 'committed', commit: { ...fields, sha: await mirror.history.commit(fields) } });
}

/** Rebases the change onto the pull request's new head, so that people's commits survive. Null if it is unmoved. */
async function ontoNewHead(
  { state, mirror }: StageContext,
  heads: Heads,
  head: string,
): Promise<Merge | 'unrelated' | null> {
  const { trees, history } = mirror;
  const pins = pinsOf(state);
  if (head === pins.start) return null;
  const base = state.kind === 'update' ? pins.base : await history.mergeBase(heads.base, head);
  if (!base) return 'unrelated';
  const merged = await history.replay(await trees.of(pins.start), changeOf(state).tree, await trees.of(head));
  const startTree = state.kind === 'update' ? (await history.merge(head, base)).tree : await trees.of(head);
  return { ...merged, pins: { base, start: head, startTree, trusted: heads.trusted } };
}

/**
 * Rebases the change onto a moved base. Returns null, so that the verified tree is pushed as it is, if the base has not
 * moved, or if it only advanced, still merges cleanly and no push was just refused.
 */
async function ontoNewBase({ state, mirror }: StageContext, { base, trusted }: Heads): Promise<Merge | null> {
  const pins = pinsOf(state);
  if (base === pins.base) return null;
  const startTree = await mirror.trees.of(base);
  const merged = await mirror.history.replay(pins.startTree, changeOf(state).tree, startTree);
  const mayStay =
    merged.conflicts.length === 0 && state.lostRaces === 0 && (await mirror.history.contains(base, pins.base));
  return mayStay ? null : { ...merged, pins: { base, start: base, startTree, trusted } };
}
