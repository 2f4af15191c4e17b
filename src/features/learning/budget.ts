import { sql } from 'kysely';
import type { BudgetHook, Model, ModelError, Models, Usage } from '../../agent/model/types.ts';
import { budgetsOf, overrun } from '../../core/runner/budget.ts';
import type { Task } from '../../core/task/task.ts';
import type { LearningDeps } from './context.ts';

/** The price of a token when the model's price is unknown. It is deliberately high. */
const ASSUMED_USD_PER_TOKEN = 10 / 1_000_000;
const SPENT: ModelError = { type: 'refused', message: 'The budget for learning is spent.' };
const THIS_MONTH = sql`date_trunc('month', now(), 'UTC')`;

type BudgetDeps = Pick<LearningDeps, 'store' | 'models' | 'learningUsd' | 'dailyLimits'>;

/**
 * Charges a draft or a backtest to the operator's monthly learning budget. Calls are also entered in the ledger under
 * the past task that they concern, so the repository's and the installation's budgets apply too. The `learning_spend`
 * table names no repository, so purging one does not refund its spend.
 */
export class LearningBudget {
  readonly #task: Task;
  readonly #deps: BudgetDeps;
  #hasMissedCall = false;

  constructor(task: Task, deps: BudgetDeps) {
    this.#task = task;
    this.#deps = deps;
  }

  /** Whether a call was refused here or failed at its endpoint. */
  get hasMissedCall(): boolean {
    return this.#hasMissedCall;
  }

  /** Each call is checked before it starts and charged when it returns, so calls in flight can exceed the limit. */
  get models(): Models {
    return withHook(this.#deps.models, (model) => ({
      admit: async () => {
        if (await this.isOpen()) return null;
        this.#hasMissedCall = true;
        return SPENT;
      },
      settle: async (reply) => {
        if (reply.usage) await this.#charge(model.name, reply.usage);
        if (!reply.ok) this.#hasMissedCall ||= reply.error.type !== 'overflow';
      },
    }));
  }

  async isOpen(): Promise<boolean> {
    const { store, learningUsd, dailyLimits } = this.#deps;
    const spent = sql<{ usd: number }>`select usd from learning_spend where month = ${THIS_MONTH}`;
    if (((await spent.execute(store.db)).rows[0]?.usd ?? 0) >= learningUsd) return false;
    const budgets = await budgetsOf(this.#task, store.ledger, dailyLimits);
    return overrun(budgets.filter(({ scope }) => scope !== 'task')) === null;
  }

  async #charge(model: string, usage: Usage): Promise<void> {
    const { db, ledger } = this.#deps.store;
    const usd = usage.usd ?? (usage.inputTokens + usage.outputTokens) * ASSUMED_USD_PER_TOKEN;
    await sql`insert into learning_spend values (${THIS_MONTH}, ${usd})
      on conflict (month) do update set usd = learning_spend.usd + excluded.usd`.execute(db);
    await ledger.chargeCall(this.#task, 'learn', model, usage);
  }
}

/** Wraps every picked model in a hook, which also sees the calls that an external coder makes through the gateway. */
export function withHook(models: Models, hookFor: (model: Model, stage: string) => BudgetHook): Models {
  return {
    names: models.names,
    has: (tier) => models.has(tier),
    pick: (choice) => {
      const model = models.pick(choice);
      const hook = hookFor(model, choice.stage);
      return {
        name: model.name,
        mode: model.mode,
        openGateway: (hooks) => model.openGateway?.([hook, ...hooks]),
        contextWindow: () => model.contextWindow(),
        complete: async (request) => {
          const fault = await hook.admit();
          if (fault) return { ok: false, error: fault };
          const reply = await model.complete(request);
          await hook.settle(reply);
          return reply;
        },
      };
    },
  };
}
