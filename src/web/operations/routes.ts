import type { Vitals } from '../../domain/vitals.ts';
import type { Controls } from '../../store/controls.ts';
import type { Route, WebResponse } from '../route.ts';
import { type AdminToken, forOperator } from './admin-token.ts';
import type { Metrics } from './metrics.ts';

export interface Probes {
  /** A server cannot take webhooks without an App, while a worker that waits for one is well. */
  readonly role: 'server' | 'worker';
  vitals(): Promise<Vitals>;
  /** The jobs that are due or running. */
  pending(): Promise<number>;
  /** Null until a server has made one. */
  adminToken(): Promise<AdminToken | null>;
  readonly metrics: Metrics;
}

/** What servers and workers both answer. */
export function probeRoutes({ role, vitals, pending, adminToken, metrics }: Probes): Route[] {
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
    { method: 'GET', path: '/metrics', handle: forOperator(adminToken, scrape) },
  ];
}

/** The pause switch, for scripts. */
export function pauseRoutes(controls: Controls, adminToken: Probes['adminToken']): Route[] {
  const flip = (path: string, act: () => Promise<void>): Route => ({
    method: 'POST',
    path,
    handle: forOperator(adminToken, async () => {
      await act();
      return json(200, { paused: (await controls.paused()) !== null });
    }),
  });
  return [flip('/api/pause', () => controls.pause('operator')), flip('/api/resume', () => controls.resume())];
}

function json(status: number, value: object): WebResponse {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}
