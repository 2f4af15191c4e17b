// Times webhooks from a process of its own, since the fake servers block theirs. The first message starts it, the next ends it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { setInterval } from 'node:timers/promises';
import type { SignedDelivery } from './deliveries.ts';

export interface Probing {
  readonly url: string;
  readonly deliveries: readonly SignedDelivery[];
  readonly everyMs: number;
}

const agent = new Agent({ keepAlive: true });

async function time(url: string, { headers, body }: SignedDelivery): Promise<number> {
  const start = performance.now();
  const posting = request(url, { method: 'POST', agent, headers: { ...headers, 'x-github-delivery': randomUUID() } });
  const [response] = await once(posting.end(body), 'response');
  await once(response.resume(), 'end');
  if (response.statusCode !== 202) throw new Error(`A webhook was answered with ${response.statusCode}.`);
  return performance.now() - start;
}

const [{ url, deliveries, everyMs }] = (await once(process, 'message')) as [Probing];
let isOver = false;
process.once('message', () => {
  isOver = true;
});
process.once('disconnect', () => process.exit());
process.send?.('probing');

// Each is sent on time whether or not the last was answered, so a stall counts for every webhook that meets it.
const times: Promise<number>[] = [];
for await (const _ of setInterval(everyMs)) {
  const delivery = deliveries[times.length % deliveries.length];
  if (isOver || !delivery) break;
  times.push(time(url, delivery));
}
process.send?.(await Promise.all(times));
