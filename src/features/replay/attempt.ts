import type { BudgetHook, ModelReply, Models, Usage } from '../../agent/model/types.ts';
import { Runner } from '../../core/runner/runner.ts';
import type { Download } from '../../core/task/attachment.ts';
import type { Commit } from '../../core/task/change.ts';
import type { Heads, Host, IssueHit } from '../../core/task/host.ts';
import { type Delivering, type Outcome, passed } from '../../core/task/outcome.ts';
import type { Settings } from '../../core/task/settings.ts';
import { isActive, type State } from '../../core/task/state.ts';
import type { Progress } from '../../core/task/task.ts';
import type { LearningDeps } from '../learning/context.ts';
import type { ReplayCase, ReplayConditions, ReplayResult } from './types.ts';

export interface AttemptOptions {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Told of each model call as it returns. The ledger keeps nothing of a replay, so whoever pays keeps count here. */
  readonly onCall?: (usage: Usage, model: string) => Promise<void>;
}

export interface AttemptResult {
  readonly progress: Progress;
  readonly status: Exclude<ReplayResult['status'], 'invalid'>;
}

type OnReply = (reply: ModelReply, stage: string, model: string) => Promise<void>;

/** Runs the pipeline on a case until it ends or waits. `id` names a mirror that holds only the case's past. */
export async function attempt(
  parts: LearningDeps,
  id: string,
  { base, issue, settings }: ReplayCase,
  { recallScope, model, cap }: ReplayConditions,
  { signal, onProgress = () => {}, onCall }: AttemptOptions,
): Promise<AttemptResult> {
  const answered = new Set<string>();
  const onReply: OnReply = async (reply, stage, name) => {
    if (reply.ok || reply.fault.type === 'overflow') answered.add(stage);
    else answered.delete(stage);
    if (reply.ok) await onCall?.(reply.usage, name);
  };
  const runner = new Runner({
    ...parts,
    ...parts.forReplay(recallScope),
    models: watched(model === null ? parts.models : only(parts.models, model), onReply),
    // The account is this run's alone.
    dailyLimits: { ...cap, minutes: null },
  });
  const task = runner.draft({
    repositoryId: id,
    accountId: id,
    thread: id,
    origin: null,
    brief: { ...issue, discussion: '', fromOutsider: false, remarks: [], ciLog: null, tried: null, parentKind: null },
    settings: unattended(settings),
    kind: null,
    guidance: [],
  });
  await parts.store.tasks.create(task);
  const ended = await runner.run(task.id, new SilentHost(base, onProgress), { signal });
  return { progress: await runner.progress(ended), status: statusOf(ended.state, answered) };
}

/**
 * A task that asks a question or spends its own budget has failed, since nobody is there to help it on. So has one
 * whose stage errored though its last call was answered: that model went in circles, and there was no outage.
 */
function statusOf({ status, stop }: State, answered: ReadonlySet<string>): AttemptResult['status'] {
  if (isActive(status)) return 'interrupted';
  if (stop?.cause === 'budget' && stop.overrun.scope === 'installation') return 'capped';
  const isOutage = stop?.cause === 'time' || (stop?.cause === 'errored' && !answered.has(stop.stage));
  return isOutage ? 'errored' : 'judged';
}

function unattended(settings: Settings): Settings {
  const limits = { ...settings.limits, monthly_usd: null, monthly_tokens: null, monthly_minutes: null };
  return { ...settings, limits, plan_approval: false, push_approval: 'never' };
}

/** With a fallback or an escalation, the result would be another model's. */
function only(models: Models, name: string): Models {
  return {
    names: models.names,
    has: (tier) => tier === 'primary',
    pick: (choice) => models.pick({ ...choice, tier: 'primary', name }),
  };
}

function watched(models: Models, onReply: OnReply): Models {
  return {
    names: models.names,
    has: (tier) => models.has(tier),
    pick: (choice) => {
      const model = models.pick(choice);
      const hook: BudgetHook = {
        admit: async () => null,
        settle: async (reply) => onReply(reply, choice.stage, model.name),
      };
      return {
        name: model.name,
        mode: model.mode,
        openGateway: (hooks) => model.openGateway?.([hook, ...hooks]),
        contextWindow: () => model.contextWindow(),
        complete: async (request) => {
          const reply = await model.complete(request);
          await onReply(reply, choice.stage, model.name);
          return reply;
        },
      };
    },
  };
}

const AUTHOR = { name: 'Redgreen', email: 'redgreen@localhost' };

/** Knows of one commit, which is in the mirror already, and of no issue. It publishes nothing. */
export class SilentHost implements Host {
  readonly reportEveryMs = 0;
  readonly #base: string;
  readonly #show: (progress: Progress) => void;

  constructor(base: string, show: (progress: Progress) => void) {
    this.#base = base;
    this.#show = show;
  }

  async fetch(): Promise<Outcome<Heads>> {
    return passed({ base: this.#base, head: null, trusted: this.#base });
  }

  async preflight(): Promise<Outcome<null>> {
    return passed(null);
  }

  async commitAuthor(): Promise<Outcome<{ author: Commit['author']; issue: null }>> {
    return passed({ author: AUTHOR, issue: null });
  }

  async attachment(): Promise<Outcome<Download>> {
    return passed({ unread: { cause: 'offline' } });
  }

  async searchIssues(): Promise<IssueHit[]> {
    return [];
  }

  async openSubtask({ title }: { title: string }): Promise<Outcome<number>> {
    return { status: 'held', wait: { cause: 'blocked', reason: `Other work must come first: ${title}` } };
  }

  async deliver({ task }: Progress): Promise<Outcome<Delivering>> {
    const { commit } = task.state;
    if (!commit) throw new Error('There is no commit to deliver.');
    return passed({ status: 'delivered', delivery: { branch: 'replay', head: commit.sha, pull: null } });
  }

  async report(progress: Progress): Promise<void> {
    this.#show(progress);
  }
}
