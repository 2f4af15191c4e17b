import { setTimeout as sleep } from 'node:timers/promises';
import type { Webhooks } from '../../test/support/github/webhooks.ts';
import type { Chance } from './chance.ts';
import type { Fault, Tally } from './faults.ts';

const FATES = ['dropped', 'repeated', 'late', 'late'] as const;
const DECK_SIZE = 10;
const MAX_DELAY_MS = 8000;
/** Faults are counted only in the deliveries that start work: the product has no use for the others. */
const ASKING = ['issues.labeled', 'pull_request.synchronize'];

interface Message {
  readonly guid: string;
  readonly event: string;
  readonly payload: { readonly action?: string };
}

interface Attempt {
  readonly redelivery?: boolean;
}

/** Carries GitHub's webhooks badly. A delivery that is asked for again runs the same risks. */
export class Courier {
  readonly #hooks: Webhooks;
  readonly #chance: Chance;
  readonly #tally: Tally;
  readonly #signal: AbortSignal;
  /** The deliveries that start work, and that the product has not accepted yet. */
  readonly #owed = new Set<string>();
  #underWay = 0;
  #taken = 0;
  #latestSent = 0;

  constructor(hooks: Webhooks, chance: Chance, tally: Tally, signal: AbortSignal) {
    this.#hooks = hooks;
    this.#chance = chance;
    this.#tally = tally;
    this.#signal = signal;
    hooks.courier = (message: Message, attempt: Attempt = {}): Promise<void> => this.#take(message, attempt);
  }

  get owed(): number {
    return this.#owed.size;
  }

  get isIdle(): boolean {
    return this.#underWay === 0 && this.#owed.size === 0;
  }

  async #take(message: Message, attempt: Attempt): Promise<void> {
    if (ASKING.includes(nameOf(message)) && !attempt.redelivery) this.#owed.add(message.guid);
    this.#underWay += 1;
    await this.#carry(message, attempt, ++this.#taken);
    this.#underWay -= 1;
  }

  async #carry(message: Message, attempt: Attempt, place: number): Promise<void> {
    const fate = this.#chance.deal(nameOf(message), FATES, DECK_SIZE);
    if (fate === 'dropped') {
      await this.#hooks.deliver(message, { ...attempt, isLost: true });
      return this.#note(message, 'delivery dropped');
    }
    if (fate === 'late') await this.#dawdle();
    if (place < this.#latestSent) this.#note(message, 'delivery overtaken');
    this.#latestSent = Math.max(this.#latestSent, place);
    await this.#send(message, attempt);
    if (fate !== 'repeated') return;
    await this.#dawdle();
    await Promise.all([this.#send(message, attempt), this.#send(message, attempt)]);
    this.#note(message, 'delivery repeated');
  }

  async #send(message: Message, attempt: Attempt): Promise<void> {
    if ((await this.#hooks.deliver(message, attempt)) < 300) this.#owed.delete(message.guid);
  }

  async #dawdle(): Promise<void> {
    await sleep(this.#chance.below('delay', MAX_DELAY_MS), null, { signal: this.#signal }).catch(() => null);
  }

  #note(message: Message, fault: Fault): void {
    if (ASKING.includes(nameOf(message))) this.#tally.note(fault);
  }
}

function nameOf({ event, payload }: Message): string {
  return `${event}.${payload.action}`;
}
