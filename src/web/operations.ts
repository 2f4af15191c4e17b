import type { Store } from '../store/store.ts';
import type { Metrics } from './metrics.ts';
import type { OperatorOnly } from './operations/bearer.ts';
import type { Health } from './ports.ts';
import { OPERATOR } from './ports.ts';
import type { Route, WebResponse } from './route.ts';

export interface Probes {
  /** A server cannot take webhooks without an App, while a worker that waits for one is well. */
  readonly role: 'server' | 'worker';
  vitals(): Promise<Health>;
  /** The jobs that are due or running. */
  pending(): Promise<number>;
  readonly forOperator: OperatorOnly;
  readonly metrics: Metrics;
}

/** What servers and workers both answer. */
export function probeRoutes({ role, vitals, pending, forOperator, metrics }: Probes): Route[] {
  const health = async (): Promise<WebResponse> => {
    const { app, database } = (await vitals()).faults;
    const fault = database ?? (role === 'server' && app);
    return fault ? { status: 503, body: `${fault}\n` } : json(200, { pending: await pending() });
  };
  const readiness = async (): Promise<WebResponse> => {
    const { faults, isPaused } = await vitals();
    const ready = Object.keys(faults).length === 0;
    return json(ready ? 200 : 503, { ready, paused: isPaused, faults });
  };
  const scrape = async (): Promise<WebResponse> => ({
    status: 200,
    headers: { 'content-type': metrics.contentType },
    body: await metrics.text(),
  });
  return [
    { method: 'GET', path: '/healthz', handle: health },
    { method: 'GET', path: '/readyz', handle: readiness },
    { method: 'GET', path: '/metrics', handle: forOperator(scrape) },
  ];
}

/** The pause switch, for scripts. */
export function pauseRoutes({ controls, audit }: Store, forOperator: OperatorOnly): Route[] {
  return (['pause', 'resume'] as const).map((action) => ({
    method: 'POST',
    path: `/api/${action}`,
    handle: forOperator(async () => {
      await (action === 'pause' ? controls.pause(OPERATOR.name) : controls.resume());
      await audit.add({ actor: OPERATOR, via: 'api', action });
      return json(200, { paused: action === 'pause' });
    }),
  }));
}

function json(status: number, value: object): WebResponse {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}
