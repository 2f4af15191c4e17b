import type { Model, ModelReply, Usage } from '../../agent/model/types.ts';
import type { Limits } from '../../core/task/settings.ts';
import { count } from '../../lib/format.ts';
import { dollars } from '../../messages/cost.ts';

/** The stage's share of a task's minutes, dollars and tokens. The rest is left for the work itself. */
const SHARE_OF_TASK = 1 / 3;

/** The stage's own limits. Reaching one aborts `signal`, which ends the stage and not the task. */
export class SetupBudget {
  readonly signal: AbortSignal;
  readonly minutes: number;
  readonly usages: Usage[] = [];
  /** Whether the latest request got no answer, which says nothing about the repository. */
  isModelFailing = false;
  readonly #limits: Limits;
  readonly #spent = new AbortController();
  readonly #deadline: number;

  constructor(limits: Limits, signal: AbortSignal, minutes: number = limits.minutes * SHARE_OF_TASK) {
    this.#limits = limits;
    this.minutes = minutes;
    const milliseconds = Math.min(Math.ceil(this.minutes * 60_000), 2 ** 31 - 1);
    this.#deadline = Date.now() + milliseconds;
    this.signal = AbortSignal.any([signal, this.#spent.signal, AbortSignal.timeout(milliseconds)]);
  }

  minutesLeft(): number {
    return Math.max(0, Math.floor((this.#deadline - Date.now()) / 60_000));
  }

  describe(): string {
    const { usd, tokens } = this.#limits;
    const minutes = count(Math.ceil(this.minutes), 'minute');
    return `${minutes}, ${dollars(usd * SHARE_OF_TASK)} or ${count(Math.round(tokens * SHARE_OF_TASK), 'token')}`;
  }

  /** The limits are checked before a call, so that an answer which was paid for is still acted on. */
  wrap(model: Model): Model {
    return {
      name: model.name,
      contextWindow: () => model.contextWindow(),
      complete: async (request): Promise<ModelReply> => {
        if (this.#isSpent()) this.#spent.abort();
        request.signal.throwIfAborted();
        const reply = await model.complete(request);
        this.isModelFailing = !reply.ok;
        if (reply.usage) this.usages.push(reply.usage);
        return reply;
      },
    };
  }

  #isSpent(): boolean {
    const usd = this.usages.reduce((sum, usage) => sum + (usage.usd ?? 0), 0);
    const tokens = this.usages.reduce((sum, usage) => sum + usage.inputTokens + usage.outputTokens, 0);
    return usd >= this.#limits.usd * SHARE_OF_TASK || tokens >= this.#limits.tokens * SHARE_OF_TASK;
  }
}
