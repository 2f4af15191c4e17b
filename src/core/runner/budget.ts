import { randomUUID } from 'node:crypto';
import type { BudgetHook, Model, ModelReply, ModelRequest } from '../../agent/model/types.ts';
import type { Ledger } from '../../store/ledger.ts';
import { retryWhileDbDown } from '../../store/outage.ts';
import type { Overrun } from '../task/stop.ts';
import type { Task } from '../task/task.ts';
import { Interruption } from './interruption.ts';

const WARN_AT_SHARE = 0.8;
const UNITS = ['usd', 'tokens', 'minutes'] as const;
/** The most that one charge adds. Charges come every few seconds, so a longer gap is an outage, and is free. */
const MAX_GAP_MS = 15_000;

type Amounts = Readonly<Record<Overrun['unit'], number>>;

export interface Budget {
  readonly scope: Overrun['scope'];
  /** Null where there is no limit. */
  readonly limits: Readonly<Record<Overrun['unit'], number | null>>;
  /** Dollars cover only the calls whose price is known. The token limit applies to all calls. */
  readonly used: Amounts;
}

function usedUpTo(budgets: readonly Budget[], share: number): Overrun[] {
  return budgets.flatMap(({ scope, limits, used }) =>
    UNITS.flatMap((unit) => {
      const limit = limits[unit];
      return limit !== null && used[unit] >= limit * share ? [{ scope, unit, used: used[unit], limit }] : [];
    }),
  );
}

export function overrun(budgets: readonly Budget[]): Overrun | null {
  return usedUpTo(budgets, 1)[0] ?? null;
}

export function nearlySpent(budgets: readonly Budget[]): Overrun[] {
  return usedUpTo(budgets, WARN_AT_SHARE);
}

export async function budgetsOf(task: Task, ledger: Ledger, daily: Budget['limits']): Promise<Budget[]> {
  const { limits } = task.settings;
  const monthly = { usd: limits.monthly_usd, tokens: limits.monthly_tokens, minutes: limits.monthly_minutes };
  const used = await ledger.used(task);
  return [
    { scope: 'task', limits, used: used.task },
    { scope: 'repository', limits: monthly, used: used.repository },
    { scope: 'installation', limits: daily, used: used.installation },
  ];
}

/** Records what one run of a task spends, and interrupts it when a budget is spent. */
export class BudgetMeter {
  readonly #task: Task;
  readonly #ledger: Ledger;
  readonly #daily: Budget['limits'];
  readonly #controller: AbortController;
  readonly #signal: AbortSignal;
  #chargedUntil = performance.now();

  /** While the database is down, it retries until `signal` aborts. */
  constructor(task: Task, ledger: Ledger, daily: Budget['limits'], controller: AbortController, signal: AbortSignal) {
    this.#task = task;
    this.#ledger = ledger;
    this.#daily = daily;
    this.#controller = controller;
    this.#signal = signal;
  }

  async chargeTime(): Promise<void> {
    const [since, now] = [this.#chargedUntil, performance.now()];
    this.#chargedUntil = now;
    await this.#charge((key) => this.#ledger.chargeTime(this.#task, Math.min(now - since, MAX_GAP_MS), key));
  }

  /** Retries the write under one key, so that a write whose response was lost is not charged twice. */
  #charge(write: (key: string) => Promise<void>): Promise<void> {
    const key = randomUUID();
    return retryWhileDbDown(this.#signal, () => write(key));
  }

  async enforce(): Promise<void> {
    const spent = overrun(await retryWhileDbDown(this.#signal, () => budgetsOf(this.#task, this.#ledger, this.#daily)));
    if (spent) this.#controller.abort(new Interruption({ type: 'overrun', overrun: spent }));
  }

  /** Wraps a model so that the budget is checked before each call and charged after it. */
  wrap(model: Model, stage: string): Model {
    const hook: BudgetHook = {
      admit: async () => {
        await this.enforce();
        return this.#controller.signal.aborted ? { type: 'refused', message: 'The task has been stopped.' } : null;
      },
      settle: async ({ usage }) => {
        if (usage) await this.#charge((key) => this.#ledger.chargeCall(this.#task, stage, model.name, usage, key));
      },
    };
    return {
      name: model.name,
      mode: model.mode,
      openGateway: (hooks) => model.openGateway?.([hook, ...hooks]),
      contextWindow: () => model.contextWindow(),
      complete: async (request: ModelRequest): Promise<ModelReply> => {
        await this.enforce();
        request.signal.throwIfAborted();
        const reply = await model.complete(request);
        await hook.settle(reply);
        return reply;
      },
    };
  }
}
