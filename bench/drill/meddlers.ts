import type { IncomingMessage } from 'node:http';
import type { Chance } from './chance.ts';
import type { Tally } from './faults.ts';
import type { Meddler, Mishap } from './proxy.ts';
import type { ModelCall } from './records.ts';

const MOMENTS = ['before', 'after'] as const;
const STATUSES = [500, 502, 503];

export interface Meddling {
  readonly chance: Chance;
  readonly tally: Tally;
  /** In percent. */
  readonly failing: number;
}

/** Fails the same share of reads and of writes, in the API and in git. */
export function meddleWithGitHub(meddling: Meddling): Meddler {
  return (request, body) => {
    const kind = kindOf(request, body);
    const mishap = draw(kind, meddling);
    if (!mishap) return null;
    if (kind === 'GitHub read' || kind === 'git read') meddling.tally.note(`${kind} failed`);
    else meddling.tally.note(`${kind} failed ${mishap.takesEffect ? 'after' : 'before'} its effect`);
    return mishap;
  };
}

/** Also writes every call into `log`, whether it fails or not. */
export function meddleWithModel(meddling: Meddling, log: ModelCall[]): Meddler {
  return ({ headers }) => {
    log.push({ task: String(headers['x-agent-task']), stage: String(headers['x-agent-stage']), at: new Date() });
    const mishap = draw('model', meddling);
    if (mishap) meddling.tally.note('model call failed');
    return mishap;
  };
}

function draw(topic: string, { chance, failing }: Meddling): Mishap | null {
  const moment = chance.deal(topic, MOMENTS, Math.round((MOMENTS.length * 100) / failing));
  if (!moment) return null;
  // The one blank is a broken connection.
  return { takesEffect: moment === 'after', status: chance.deal(`${topic} status`, STATUSES, STATUSES.length + 1) };
}

function kindOf({ method, url = '' }: IncomingMessage, body: Buffer): `${'GitHub' | 'git'} ${'read' | 'write'}` {
  if (!url.startsWith('/api/')) return url.endsWith('/git-receive-pack') ? 'git write' : 'git read';
  const isRead = method === 'GET' || url.endsWith('/access_tokens') || body.toString().startsWith('{"query":"query');
  return isRead ? 'GitHub read' : 'GitHub write';
}
