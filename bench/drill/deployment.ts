import { setTimeout as sleep } from 'node:timers/promises';
import { shell } from '../../test/support/fixtures/ecosystems.ts';
import type { App } from '../../test/support/story/app.ts';
import { Story } from '../../test/support/story/story.ts';
import { World } from '../../test/support/story/world.ts';
import { Cluster } from '../postgres.ts';
import { Database } from './database.ts';
import { gitHubFaultInjector, modelFaultInjector } from './fault-injectors.ts';
import { FaultCounts } from './faults.ts';
import { FlakyWebhooks } from './flaky-webhooks.ts';
import { Maintainers } from './maintainers.ts';
import type { Options } from './options.ts';
import { FlakyProxy } from './proxy.ts';
import { SeededRandom } from './random.ts';
import type { ModelCall } from './records.ts';

/** Long enough that some kills come in the middle of a conversation. */
const MAX_THINKING_MS = 600;

/** The processes, proxies and data of one drill. */
export interface Deployment extends AsyncDisposable {
  readonly options: Options;
  readonly random: SeededRandom;
  readonly faults: FaultCounts;
  readonly cluster: Cluster;
  readonly database: Database;
  readonly world: World;
  readonly story: Story;
  readonly server: App;
  readonly workers: readonly App[];
  readonly proxies: { readonly github: FlakyProxy; readonly model: FlakyProxy };
  readonly webhooks: FlakyWebhooks;
  readonly maintainers: Maintainers;
  readonly modelCalls: readonly ModelCall[];
}

/** Starts everything. Disposing of it ends every process and removes every file. */
export async function startDeployment(options: Options, signal: AbortSignal): Promise<Deployment> {
  await using resources = new AsyncDisposableStack();
  const [random, faults] = [new SeededRandom(options.seed), new FaultCounts()];
  const injection = { random, faults, failing: options.failing };
  const modelCalls: ModelCall[] = [];
  const cluster = resources.use(await Cluster.create());
  const github = resources.use(await FlakyProxy.start(gitHubFaultInjector(injection)));
  const model = resources.use(await FlakyProxy.start(modelFaultInjector(injection, modelCalls)));

  const env = { GHE_HOST: `127.0.0.1:${github.port}`, OPENAI_BASE_URL: `${model.url}/v1` };
  const world = await World.create({ env, databaseServer: cluster.url, serveArgs: ['--no-worker'] });
  resources.defer(() => closeWorld(world));
  [github.target, model.target] = [world.github.port, world.model.port];
  // The addresses that GitHub hands out, git's among them, must lead through the proxy too.
  Object.assign(world.github, { url: github.url, api: `${github.url}/api/v3` });
  const { lag } = options;
  const onHit = (name: 'tokens' | 'refs' | 'reads'): void => faults.record(`GitHub lagged: ${name}`);
  Object.assign(world.github.lag, { tokens: lag, refs: lag, reads: lag, onHit });

  const story = new Story(world);
  const slowly = (step: object) => (): Promise<object> => sleep(random.below('thinking', MAX_THINKING_MS), step);
  story.model.on('reproduce', shell.reproduce.map(slowly)).on('code', shell.fix.map(slowly));

  const [server, workers] = [
    world.app,
    await Promise.all(Array.from({ length: options.workers }, () => world.addWorker())),
  ];
  // All at once, so that they race to make the schema.
  const starts = await Promise.allSettled([server, ...workers].map((app) => app.start()));
  const failed = [server, ...workers].find((_, i) => starts[i]?.status === 'rejected');
  if (failed) throw new Error(`Redgreen did not start:\n${failed.log}`);
  const webhooks = new FlakyWebhooks(world.github.hooks, random, faults, signal);
  const maintainers = new Maintainers(story.github, options);
  const database = new Database(world.database.url);

  const held = resources.move();
  const parts = { cluster, database, world, story, server, workers, webhooks, maintainers, modelCalls };
  return {
    options,
    random,
    faults,
    ...parts,
    proxies: { github, model },
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}

async function closeWorld(world: World): Promise<void> {
  // Its database goes with the cluster, which may be down just now.
  world.database = undefined;
  await world.close();
}
