import type { Task } from '../../core/task/task.ts';
import type { TestRun } from '../../core/task/test-run.ts';
import { masked } from '../../lib/mask.ts';
import { cutBytes, exactLine } from '../../messages/text.ts';
import type { Facts } from './facts-types.ts';
import { pastOf, type RecallScene } from './scene.ts';

const MAX_NAME_BYTES = 200;
const MAX_FAILING = 1000;

export type FactScene = Pick<RecallScene, 'task' | 'recallScope' | 'store' | 'secrets'>;

/** Notes what the base commit's tests show, and gives what the task is to be told. Null when learnings are off. */
export async function factsAtBase(scene: FactScene, baseline: TestRun): Promise<Facts | null> {
  const { task, store, secrets } = scene;
  const past = pastOf(scene);
  if (!past) return null;
  const works = baseline.exitCode === 0 || baseline.tests.some(({ status }) => status === 'passed');
  const commands = tidy(works ? [baseline.command] : [], secrets);
  const failing = tidy(failingIn(baseline).slice(0, MAX_FAILING), secrets);
  const now = new Date();
  // An older commit, another branch or a run that was cut short says nothing of the repository as it is.
  if (mayTeach(scene) && isOnDefaultTip(task) && baseline.exitCode !== null) {
    await store.facts.replace(task.repositoryId, 'commands', commands, now);
    await store.facts.replace(task.repositoryId, 'failing', failing, now);
  }
  const { flaky } = await store.facts.known(past.repositoryId, past.before ?? now);
  const present = new Set(flaky.length > 0 ? baseline.tests.map(({ name }) => shortened(name)) : []);
  return { commands, failing, flaky: flaky.filter((name) => present.has(name)) };
}

/** An outsider's words may have steered the change under which they flipped, so such a task notes none. */
export async function noteFlaky(scene: FactScene, names: readonly string[]): Promise<void> {
  const { task, store, secrets } = scene;
  if (names.length === 0 || !mayTeach(scene) || task.brief.fromOutsider) return;
  await store.facts.add(task.repositoryId, 'flaky', tidy(names, secrets), new Date());
}

/** A review runs anyone's code, and is the only route that can run a fork's. */
function mayTeach({ task, recallScope }: FactScene): boolean {
  return recallScope.type === 'live' && task.settings.learning && task.state.kind !== 'review';
}

function isOnDefaultTip({ state: { pins } }: Task): boolean {
  return pins !== null && pins.base === pins.trusted;
}

function failingIn({ tests, loadFailures }: TestRun): string[] {
  return [
    ...loadFailures.flatMap(({ file }) => file ?? []),
    ...tests.filter(({ status }) => status === 'failed').map(({ name }) => name),
  ];
}

function tidy(names: readonly string[], secrets: readonly string[]): string[] {
  return [...new Set(masked(names, secrets).map(shortened))];
}

function shortened(name: string): string {
  return cutBytes(exactLine(name), MAX_NAME_BYTES);
}
