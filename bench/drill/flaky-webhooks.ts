import { setTimeout as sleep } from 'node:timers/promises';
import type { Webhooks } from '../../test/support/github/webhooks.ts';
import type { Fault, FaultCounts } from './faults.ts';
import type { SeededRandom } from './random.ts';

const DELIVERY_FAULTS = ['dropped', 'repeated', 'late', 'late'] as const;
const DECK_SIZE = 10;
const MAX_DELAY_MS = 8000;
/** Faults are counted only in the deliveries that start work: the product has no use for the others. */
const STARTS_WORK = ['issues.labeled', 'pull_request.synchronize'];

interface Message {
  readonly guid: string;
  readonly event: string;
  readonly payload: { readonly action?: string };
}

interface Attempt {
  readonly redelivery?: boolean;
}

/** Drops, delays and repeats GitHub's webhooks. A redelivery can fail in the same ways. */
export class FlakyWebhooks {
  readonly #hooks: Webhooks;
  readonly #random: SeededRandom;
  readonly #faults: FaultCounts;
  readonly #signal: AbortSignal;
  /** The deliveries that start work, and that the product has not accepted yet. */
  readonly #pending = new Set<string>();
  #inFlight = 0;
  #received = 0;
  #latestSent = 0;

  constructor(hooks: Webhooks, random: SeededRandom, faults: FaultCounts, signal: AbortSignal) {
    this.#hooks = hooks;
    this.#random = random;
    this.#faults = faults;
    this.#signal = signal;
    hooks.transport = (message: Message, attempt: Attempt = {}): Promise<void> => this.#receive(message, attempt);
  }

  get pending(): number {
    return this.#pending.size;
  }

  get isIdle(): boolean {
    return this.#inFlight === 0 && this.#pending.size === 0;
  }

  async #receive(message: Message, attempt: Attempt): Promise<void> {
    if (STARTS_WORK.includes(nameOf(message)) && !attempt.redelivery) this.#pending.add(message.guid);
    this.#inFlight += 1;
    await this.#deliver(message, attempt, ++this.#received);
    this.#inFlight -= 1;
  }

  async #deliver(message: Message, attempt: Attempt, place: number): Promise<void> {
    const fault = this.#random.deal(nameOf(message), DELIVERY_FAULTS, DECK_SIZE);
    if (fault === 'dropped') {
      await this.#hooks.deliver(message, { ...attempt, isLost: true });
      return this.#record(message, 'delivery dropped');
    }
    if (fault === 'late') await this.#delay();
    if (place < this.#latestSent) this.#record(message, 'delivery overtaken');
    this.#latestSent = Math.max(this.#latestSent, place);
    await this.#send(message, attempt);
    if (fault !== 'repeated') return;
    await this.#delay();
    await Promise.all([this.#send(message, attempt), this.#send(message, attempt)]);
    this.#record(message, 'delivery repeated');
  }

  async #send(message: Message, attempt: Attempt): Promise<void> {
    if ((await this.#hooks.deliver(message, attempt)) < 300) this.#pending.delete(message.guid);
  }

  async #delay(): Promise<void> {
    await sleep(this.#random.below('delay', MAX_DELAY_MS), null, { signal: this.#signal }).catch(() => null);
  }

  #record(message: Message, fault: Fault): void {
    if (STARTS_WORK.includes(nameOf(message))) this.#faults.record(fault);
  }
}

function nameOf({ event, payload }: Message): string {
  return `${event}.${payload.action}`;
}
