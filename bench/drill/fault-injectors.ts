import type { IncomingMessage } from 'node:http';
import type { FaultCounts } from './faults.ts';
import type { FaultInjector, InjectedFailure } from './proxy.ts';
import type { SeededRandom } from './random.ts';
import type { ModelCall } from './records.ts';

const MOMENTS = ['before', 'after'] as const;
const STATUSES = [500, 502, 503];

export interface InjectionOptions {
  readonly random: SeededRandom;
  readonly faults: FaultCounts;
  /** In percent. */
  readonly failing: number;
}

/** Fails the same share of reads and of writes, in the API and in git. */
export function gitHubFaultInjector(injection: InjectionOptions): FaultInjector {
  return (request, body) => {
    const kind = kindOf(request, body);
    const failure = draw(kind, injection);
    if (!failure) return null;
    if (kind === 'GitHub read' || kind === 'git read') injection.faults.record(`${kind} failed`);
    else injection.faults.record(`${kind} failed ${failure.takesEffect ? 'after' : 'before'} its effect`);
    return failure;
  };
}

/** Also writes every call into `log`, whether it fails or not. */
export function modelFaultInjector(injection: InjectionOptions, log: ModelCall[]): FaultInjector {
  return ({ headers }) => {
    log.push({ task: String(headers['x-agent-task']), stage: String(headers['x-agent-stage']), at: new Date() });
    const failure = draw('model', injection);
    if (failure) injection.faults.record('model call failed');
    return failure;
  };
}

function draw(topic: string, { random, failing }: InjectionOptions): InjectedFailure | null {
  const moment = random.deal(topic, MOMENTS, Math.round((MOMENTS.length * 100) / failing));
  if (!moment) return null;
  // The one blank is a broken connection.
  return { takesEffect: moment === 'after', status: random.deal(`${topic} status`, STATUSES, STATUSES.length + 1) };
}

function kindOf({ method, url = '' }: IncomingMessage, body: Buffer): `${'GitHub' | 'git'} ${'read' | 'write'}` {
  if (!url.startsWith('/api/')) return url.endsWith('/git-receive-pack') ? 'git write' : 'git read';
  const isRead = method === 'GET' || url.endsWith('/access_tokens') || body.toString().startsWith('{"query":"query');
  return isRead ? 'GitHub read' : 'GitHub write';
}
