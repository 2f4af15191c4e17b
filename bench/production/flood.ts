import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import autocannon from 'autocannon';
import pg from 'pg';
import { WEBHOOK_PATH } from '../../src/web/webhook-route.ts';
import { listen } from '../../test/support/http.ts';
import type { Story } from '../../test/support/story/story.ts';
import { withStory } from '../with-story.ts';
import { type SignedDelivery, signedDeliveries } from './deliveries.ts';
import { inRounds, type Setting } from './measure.ts';

const CONNECTIONS = 16;
const ROUNDS = 5;

export interface Flood {
  /** Causes the webhook that is sent. */
  readonly act: Parameters<typeof signedDeliveries>[1];
  readonly perRound: number;
  /** Whether each delivery must have left a row, or none may have. */
  readonly isStored: boolean;
}

/** Deliveries per second to `serve --no-worker`, whose backlog therefore keeps growing, and to bare Probot on its database. */
export function floodBoth({ databaseServer, isQuick }: Setting, flood: Flood): ReturnType<typeof inRounds> {
  const amount = isQuick ? flood.perRound / 5 : flood.perRound;
  return withStory({ databaseServer, serveArgs: ['--no-worker'] }, async (story) => {
    const deliveries = signedDeliveries(story, flood.act);
    await story.github.hooks.drained();
    await using resources = new AsyncDisposableStack();
    const probotUrl = await startBareProbot(story, resources);
    const database = resources.adopt(new pg.Client(story.world.database.url), (client) => client.end());
    await database.connect();

    const side = (url: string, tables: readonly string[]) => async (): Promise<number> => {
      const before = await countRows(database, tables);
      const rate = await send(url, deliveries, amount);
      const added = (await countRows(database, tables)) - before;
      const due = flood.isStored ? amount * tables.length : 0;
      if (added !== due) throw new Error(`${tables.join(' and ')} gained ${added} rows, where ${due} were due.`);
      return rate;
    };
    const sides = { product: side(story.app.url, ['deliveries', 'pgboss.job']), baseline: side(probotUrl, ['bare']) };
    for (const warmUp of Object.values(sides)) await warmUp();
    return await inRounds(ROUNDS, sides);
  });
}

async function startBareProbot({ app }: Story, resources: AsyncDisposableStack): Promise<string> {
  const { port, close } = await listen();
  await close();
  // At its default level Probot logs every request, which Redgreen does not.
  const env = { ...app.env, ...app.serverEnv, PORT: String(port), NODE_ENV: 'production', LOG_LEVEL: 'warn' };
  const child = fork(new URL('./bare-probot.ts', import.meta.url), { cwd: app.cwd, env, execArgv: [] });
  const exited = once(child, 'exit');
  resources.defer(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  await Promise.race([once(child, 'message'), exited.then(() => Promise.reject(new Error('Probot did not start.')))]);
  return `http://127.0.0.1:${port}`;
}

async function send(url: string, deliveries: readonly SignedDelivery[], amount: number): Promise<number> {
  const start = performance.now();
  let [end, taken] = [start, 0];
  await autocannon({
    url: url + WEBHOOK_PATH,
    method: 'POST',
    connections: CONNECTIONS,
    amount,
    sampleInt: 100,
    requests: deliveries.map(({ headers, body }) => ({
      setupRequest: (request) => ({ ...request, body, headers: { ...headers, 'x-github-delivery': randomUUID() } }),
      onResponse: (status) => {
        end = performance.now();
        if (status >= 200 && status < 300) taken += 1;
      },
    })),
  });
  if (taken !== amount) throw new Error(`${url} took ${taken} of ${amount} deliveries.`);
  return amount / ((end - start) / 1000);
}

async function countRows(database: pg.Client, tables: readonly string[]): Promise<number> {
  const counts = tables.map((table) => `(select count(*) from ${table})`);
  return Number((await database.query(`select ${counts.join(' + ')} as count`)).rows[0].count);
}
