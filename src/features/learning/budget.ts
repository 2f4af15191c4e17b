import type { BudgetHook, Model, ModelFault, ModelReply, ModelRequest, Models } from '../../agent/model/types.ts';
import { overrun } from '../../core/pipeline/budget.ts';
import { budgetsOf } from '../../core/runner/budget.ts';
import type { Task } from '../../core/task/task.ts';
import type { LearningDeps } from './context.ts';

/** What a token counts for when its model's price is not known. It errs on the dear side. */
const ASSUMED_USD_PER_TOKEN = 10 / 1_000_000;
const SPENT: ModelFault = { type: 'refused', message: 'The budget for learning is spent.' };

type Parts = Pick<LearningDeps, 'store' | 'models' | 'learningUsd' | 'dailyLimits'>;

/**
 * Pays for a draft or a backtest from the operator's learning budget. The calls also go into the ledger, under the past
 * task that they are about, so its repository's month and its installation's day bound them too.
 */
export class LearningBudget {
  readonly #task: Task;
  readonly #parts: Parts;
  #hasMissedCall = false;

  constructor(task: Task, parts: Parts) {
    this.#task = task;
    this.#parts = parts;
  }

  /** Whether a call was refused here or failed at its endpoint. */
  get hasMissedCall(): boolean {
    return this.#hasMissedCall;
  }

  /** Each of their calls is allowed first, and counted as it returns. */
  get models(): Models {
    const { models } = this.#parts;
    return { names: models.names, has: (tier) => models.has(tier), pick: (choice) => this.#wrap(models.pick(choice)) };
  }

  async isOpen(): Promise<boolean> {
    const { store, learningUsd, dailyLimits } = this.#parts;
    if ((await store.learningSpend.thisMonth()) >= learningUsd) return false;
    const budgets = await budgetsOf(this.#task, store.ledger, dailyLimits);
    return overrun(budgets.filter(({ scope }) => scope !== 'task')) === null;
  }

  #wrap(model: Model): Model {
    const { learningSpend, ledger } = this.#parts.store;
    const hook: BudgetHook = {
      admit: async () => {
        if (await this.isOpen()) return null;
        this.#hasMissedCall = true;
        return SPENT;
      },
      settle: async (reply) => {
        if (!reply.ok) {
          this.#hasMissedCall ||= reply.fault.type !== 'overflow';
          return;
        }
        const { usd, inputTokens, outputTokens } = reply.usage;
        await learningSpend.add(usd ?? (inputTokens + outputTokens) * ASSUMED_USD_PER_TOKEN);
        await ledger.chargeCall(this.#task, 'learn', model.name, reply.usage);
      },
    };
    return {
      name: model.name,
      mode: model.mode,
      openGateway: (hooks) => model.openGateway?.([hook, ...hooks]),
      contextWindow: () => model.contextWindow(),
      complete: async (request: ModelRequest): Promise<ModelReply> => {
        const fault = await hook.admit();
        if (fault) return { ok: false, fault };
        const reply = await model.complete(request);
        await hook.settle(reply);
        return reply;
      },
    };
  }
}
