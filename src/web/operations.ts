// Routes for orchestrators, monitoring and the operator's scripts.

import { Hono, type MiddlewareHandler } from 'hono';
import type { Store } from '../store/store.ts';
import type { Metrics } from './metrics.ts';
import { type Health, OPERATOR } from './ports.ts';

export interface ProbeDeps {
  /** A server without a GitHub App is unhealthy, since it cannot take webhooks. A worker that waits for one is healthy. */
  readonly role: 'server' | 'worker';
  health(): Promise<Health>;
  /** Counts the jobs that are due or running. */
  pending(): Promise<number>;
  readonly operatorOnly: MiddlewareHandler;
  readonly metrics: Metrics;
}

export function probeRoutes({ role, health, pending, operatorOnly, metrics }: ProbeDeps): Hono {
  return new Hono()
    .get('/healthz', async (c) => {
      const { app, database } = (await health()).faults;
      const problem = database ?? (role === 'server' && app);
      return problem ? c.text(`${problem}\n`, 503) : c.json({ pending: await pending() });
    })
    .get('/readyz', async (c) => {
      const { faults, isPaused } = await health();
      const ready = Object.keys(faults).length === 0;
      return c.json({ ready, paused: isPaused, faults }, ready ? 200 : 503);
    })
    .get('/metrics', operatorOnly, async (c) =>
      c.body(await metrics.text(), 200, { 'content-type': metrics.contentType }),
    );
}

export function pauseRoutes({ controls, audit }: Store, operatorOnly: MiddlewareHandler): Hono {
  const routes = new Hono();
  for (const action of ['pause', 'resume'] as const) {
    routes.post(`/api/${action}`, operatorOnly, async (c) => {
      await (action === 'pause' ? controls.pause(OPERATOR.name) : controls.resume());
      await audit.add({ actor: OPERATOR, via: 'api', action });
      return c.json({ paused: action === 'pause' });
    });
  }
  return routes;
}
