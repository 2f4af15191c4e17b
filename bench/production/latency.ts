import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WEBHOOK_PATH } from '../../src/web/webhook-route.ts';
import type { Story } from '../../test/support/story/story.ts';
import { withStory } from '../with-story.ts';
import { signedDeliveries } from './deliveries.ts';
import { type Figure, inRounds, percentile, type Setting } from './measure.ts';
import type { Probing } from './prober.ts';
import { NODE_BUG, pullsOpened, scriptFix, slowDown } from './tasks.ts';

const [MAX_RATIO, MAX_MS] = [3, 1000];
const TASKS = 4;
const MODEL_MS = 500;
const WARM_UP_MS = 2000;
const IDLE_MS = 10_000;
const EVERY_MS = 100;

export async function latency({ databaseServer, isQuick }: Setting): Promise<Figure[]> {
  const [env, rounds] = [{ AGENT_CONCURRENCY: String(TASKS) }, isQuick ? 1 : 3];
  return [
    await withStory({ env, databaseServer }, (story) => compare(story, 'PostgreSQL', rounds)),
    await withStory({ env }, (story) => compare(story, 'embedded', rounds)),
    await withStory({ env, databaseServer, serveArgs: ['--no-worker'] }, async (story) => {
      await (await story.world.addWorker()).start();
      return compare(story, 'PostgreSQL, the worker apart', rounds);
    }),
  ];
}

/** The webhook closes an issue that has no task, so it is stored, queued and read, and starts nothing. */
async function compare(story: Story, layout: string, rounds: number): Promise<Figure> {
  const { github, model, app } = story;
  const deliveries = signedDeliveries(story, (issue) => issue.close());
  const probing = { url: app.url + WEBHOOK_PATH, deliveries, everyMs: EVERY_MS };
  const repos = Array.from({ length: TASKS }, () => github.createRepo(NODE_BUG.repo));
  const fixAll = (): Promise<void> =>
    pullsOpened(
      story,
      repos.map((repo) => repo.askForFix()),
    );
  const settledAfter = (work: () => Promise<unknown>) => (): Promise<number> =>
    p99During(probing, work).finally(() => app.settled());

  scriptFix(model, NODE_BUG);
  await fixAll();
  await settledAfter(() => sleep(WARM_UP_MS))();
  slowDown(model, MODEL_MS);
  const { product, baseline } = await inRounds(rounds, {
    product: settledAfter(fixAll),
    baseline: settledAfter(() => sleep(IDLE_MS)),
  });
  return {
    name: `Webhook p99 while four tasks run, ${layout}`,
    unit: ' ms',
    value: product,
    baseline: { name: 'Idle', value: baseline },
    target: `${MAX_RATIO} times at most, and under 1 s`,
    isMet: product <= baseline * MAX_RATIO && product < MAX_MS,
  };
}

async function p99During(probing: Probing, work: () => Promise<unknown>): Promise<number> {
  const prober = fork(new URL('./prober.ts', import.meta.url), { execArgv: [] });
  const failed = once(prober, 'exit').then(() => Promise.reject(new Error('The prober ended before its time.')));
  const ask = async (message: Probing | 'stop'): Promise<number[]> => {
    prober.send(message);
    return (await Promise.race([once(prober, 'message'), failed]))[0];
  };
  try {
    await ask(probing);
    await Promise.race([work(), failed]);
    return percentile(await ask('stop'), 0.99);
  } finally {
    prober.kill();
  }
}
