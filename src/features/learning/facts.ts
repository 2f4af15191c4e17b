import { z } from 'zod';
import type { Task } from '../../core/task/task.ts';
import type { TestRun } from '../../core/task/test-run.ts';
import { masked } from '../../lib/mask.ts';
import { bullets, code } from '../../messages/inert.ts';
import { cutBytes, exactLine, paragraphs } from '../../messages/text.ts';
import { pastScopeOf, type RecallContext } from './context.ts';

const MAX_NAME_BYTES = 200;
const MAX_FAILING = 1000;

export type FactScene = Pick<RecallContext, 'task' | 'recallScope' | 'store' | 'secrets'>;

/** Notes what the base commit's tests show, and gives what the task is to be told. Null when learnings are off. */
export async function factsAtBase(scene: FactScene, baseline: TestRun): Promise<Facts | null> {
  const { task, store, secrets } = scene;
  const past = pastScopeOf(scene);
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

/** What Redgreen has seen of a repository's tests, which are given by name. It is advice: no check reads it. */
export const factsSchema = z.object({
  /** Those that ran on the default branch, and passed tests there. */
  commands: z.array(z.string()),
  failing: z.array(z.string()),
  /** They failed, and then passed on the same tree. */
  flaky: z.array(z.string()),
});
export type Facts = z.infer<typeof factsSchema>;

const NAMES_SHOWN = 10;

/** For a model that runs the tests. Empty when there is nothing to tell. */
export function testAdvice({ failing, flaky }: Facts): string {
  return paragraphs(
    failing.length > 0 && `These already fail on the base commit:\n${bullets(failing, NAMES_SHOWN)}`,
    flaky.length > 0 &&
      `These have been flaky. If one fails, run it again; if it still fails, suspect your change:\n${bullets(flaky, NAMES_SHOWN)}`,
  );
}

/** Null when nothing is known. */
export function describeFacts({ commands, failing, flaky }: Facts): string | null {
  const kinds = { 'Tests run with': commands, 'Failing on the default branch': failing, Flaky: flaky };
  const lines = Object.entries(kinds)
    .filter(([, names]) => names.length > 0)
    .map(([heading, names]) => {
      const shown = names.slice(0, NAMES_SHOWN).map((name) => code(name));
      return `${heading}: ${shown.join(', ')}${names.length > shown.length ? ' and more' : ''}`;
    });
  return lines.length > 0 ? paragraphs('**Repository facts**', bullets(lines)) : null;
}
