import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WEBHOOK_PATH } from '../../src/web/webhook-route.ts';
import type { Story } from '../../test/support/story/story.ts';
import { withStory } from '../with-story.ts';
import { signedDeliveries } from './deliveries.ts';
import { type Figure, type Measure, percentile, shown } from './measure.ts';
import type { Probing } from './prober.ts';
import { NODE_BUG, pullsOpened, scriptFix, slowDown } from './tasks.ts';

const [MAX_RATIO, MAX_MS] = [2, 1000];
const TASKS = 4;
const MODEL_MS = 500;
const WARM_UP_MS = 2000;
const EVERY_MS = 100;
/** For each side. Of a thousand webhooks, ten are slower than the p99. */
const SAMPLES = { full: 1000, quick: 250 };

const env = { AGENT_CONCURRENCY: String(TASKS) };

/** Plain `npm start`. */
export const latency: Measure = ({ isQuick }) => withStory({ env }, (story) => compare(story, 'embedded', isQuick));

export const latencyOnPostgres: Measure = ({ databaseServer, isQuick }) =>
  withStory({ env, databaseServer }, (story) => compare(story, 'PostgreSQL', isQuick));

export const latencyApart: Measure = ({ databaseServer, isQuick }) =>
  withStory({ env, databaseServer, serveArgs: ['--no-worker'] }, async (story) => {
    await (await story.world.addWorker()).start();
    return compare(story, 'PostgreSQL, the worker apart', isQuick);
  });

/** The webhook closes an issue that has no task, so it is stored, queued and read, and starts nothing. */
async function compare(story: Story, layout: string, isQuick: boolean): Promise<Figure[]> {
  const { github, model, app } = story;
  const deliveries = signedDeliveries(story, (issue) => issue.close());
  const probing = { url: app.url + WEBHOOK_PATH, deliveries, everyMs: EVERY_MS };
  const config = 'max_open_pull_requests: 100\n';
  const repos = Array.from({ length: TASKS }, () => github.createRepo({ ...NODE_BUG.repo, config }));
  const fixAll = (): Promise<void> =>
    pullsOpened(
      story,
      repos.map((repo) => repo.askForFix()),
    );
  const timesOf = (work: () => Promise<unknown>): Promise<number[]> =>
    timesDuring(probing, work).finally(() => app.settled());

  scriptFix(model, NODE_BUG);
  await fixAll();
  await timesOf(() => sleep(WARM_UP_MS));
  slowDown(model, MODEL_MS);
  // The sides take turns and get equal time, so that a drift of the machine falls on both.
  const times = { busy: [] as number[], idle: [] as number[] };
  while (times.busy.length < (isQuick ? SAMPLES.quick : SAMPLES.full)) {
    times.busy.push(...(await timesOf(fixAll)));
    times.idle.push(...(await timesOf(() => sleep((times.busy.length - times.idle.length) * EVERY_MS))));
  }
  for (const [side, all] of Object.entries(times)) {
    const spread = [50, 90, 99, 100].map((rank) => `p${rank} ${shown(percentile(all, rank / 100))} ms`);
    console.error(`  ${side}, ${all.length} webhooks: ${spread.join(', ')}`);
  }
  const [busy, idle] = [percentile(times.busy, 0.99), percentile(times.idle, 0.99)];
  return [
    {
      name: `Webhook p99 while four tasks run, ${layout}`,
      unit: ' ms',
      value: busy,
      baseline: { name: 'Idle', value: idle },
      target: `${MAX_RATIO} times at most, and under 1 s`,
      isMet: busy <= idle * MAX_RATIO && busy < MAX_MS,
    },
  ];
}

async function timesDuring(probing: Probing, work: () => Promise<unknown>): Promise<number[]> {
  const prober = fork(new URL('./prober.ts', import.meta.url), { execArgv: [] });
  const failed = once(prober, 'exit').then(() => Promise.reject(new Error('The prober ended before its time.')));
  const ask = async (message: Probing | 'stop'): Promise<number[]> => {
    prober.send(message);
    return (await Promise.race([once(prober, 'message'), failed]))[0];
  };
  try {
    await ask(probing);
    await Promise.race([work(), failed]);
    return await ask('stop');
  } finally {
    prober.kill();
  }
}
