import type { Models, Usage } from '../../agent/model/types.ts';
import { Runner } from '../../core/runner/runner.ts';
import type { Download } from '../../core/task/attachment.ts';
import type { Commit } from '../../core/task/change.ts';
import type { Heads, Host, IssueHit } from '../../core/task/host.ts';
import type { Referenced } from '../../core/task/link.ts';
import { type DeliveryResult, type Outcome, passed } from '../../core/task/outcome.ts';
import type { Settings } from '../../core/task/settings.ts';
import { isActive, type State } from '../../core/task/state.ts';
import type { Progress } from '../../core/task/task.ts';
import { withHook } from '../learning/budget.ts';
import type { LearningDeps } from '../learning/context.ts';
import type { ReplayCase, ReplayConditions, ReplayResult } from './types.ts';

const AUTHOR = { name: 'Redgreen', email: 'redgreen@localhost' };

export interface AttemptOptions {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  readonly beforeCall?: () => void;
  /** A replay's charges are purged from the ledger, so the caller counts each model call here. */
  readonly onCall?: (usage: Usage, model: string) => Promise<void>;
}

export interface AttemptResult {
  readonly progress: Progress;
  readonly status: Exclude<ReplayResult['status'], 'invalid'>;
}

/**
 * Runs the pipeline on a case until it ends or waits. `id` names a mirror with only the base and its ancestors. If the
 * store still has a task under that id, it continues from its last checkpoint.
 */
export async function attempt(
  deps: LearningDeps,
  id: string,
  { base, issue, settings }: Omit<ReplayCase, 'fix'>,
  { recallScope, model, cap }: ReplayConditions,
  { signal, onProgress = () => {}, beforeCall, onCall }: AttemptOptions,
): Promise<AttemptResult> {
  const answeredStages = new Set<string>();
  const models = withHook(model === null ? deps.models : onlyModel(deps.models, model), ({ name }, stage) => ({
    admit: async () => {
      beforeCall?.();
      return null;
    },
    settle: async (reply) => {
      if (reply.ok || reply.error.type === 'overflow') answeredStages.add(stage);
      else answeredStages.delete(stage);
      if (reply.usage) await onCall?.(reply.usage, name);
    },
  }));
  const runner = new Runner({
    ...deps,
    ...deps.forReplay(recallScope),
    models,
    // The run has an account of its own, so the account's daily limit acts as the run's cap.
    dailyLimits: { ...cap, minutes: null },
  });
  const [earlier] = await deps.store.tasks.inThread(id);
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
  if (!earlier) await deps.store.tasks.create(task);
  const ended = await runner.run((earlier ?? task).id, new ReplayHost(base, onProgress), { signal });
  return { progress: await runner.progress(ended), status: statusOf(ended.state, answeredStages) };
}

/**
 * A task that asks a question or exhausts its own budget counts as failed, since nobody can resume it. So does one
 * whose stage errored although its last model call was answered: the model reached no result without any outage.
 */
function statusOf({ status, stop }: State, answeredStages: ReadonlySet<string>): AttemptResult['status'] {
  if (isActive(status)) return 'interrupted';
  if (stop?.cause === 'budget' && stop.overrun.scope === 'installation') return 'capped';
  const isOutage = stop?.cause === 'time' || (stop?.cause === 'errored' && !answeredStages.has(stop.stage));
  return isOutage ? 'errored' : 'judged';
}

function unattended(settings: Settings): Settings {
  const limits = { ...settings.limits, monthly_usd: null, monthly_tokens: null, monthly_minutes: null };
  return { ...settings, limits, plan_approval: false, push_approval: 'never' };
}

/** Turns off fallback and escalation, since they would credit this model with another model's result. */
function onlyModel(models: Models, name: string): Models {
  return {
    names: models.names,
    has: (tier) => tier === 'primary',
    pick: (choice) => models.pick({ ...choice, tier: 'primary', name }),
  };
}

/** A host that has one commit, already in the mirror, and no issues. It publishes nothing. */
class ReplayHost implements Host {
  readonly reportEveryMs = 0;
  readonly #base: string;
  readonly #onProgress: (progress: Progress) => void;

  constructor(base: string, onProgress: (progress: Progress) => void) {
    this.#base = base;
    this.#onProgress = onProgress;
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

  /** What the issue points to may give its later fix away. */
  async referenced(): Promise<Outcome<Referenced>> {
    return passed(null);
  }

  async searchIssues(): Promise<IssueHit[]> {
    return [];
  }

  async openSubtask({ title }: { title: string }): Promise<Outcome<number>> {
    return { status: 'held', wait: { cause: 'blocked', reason: `Other work must come first: ${title}` } };
  }

  async deliver({ task }: Progress): Promise<Outcome<DeliveryResult>> {
    const { commit } = task.state;
    if (!commit) throw new Error('There is no commit to deliver.');
    return passed({ status: 'delivered', delivery: { branch: 'replay', head: commit.sha, pull: null } });
  }

  async report(progress: Progress): Promise<void> {
    this.#onProgress(progress);
  }
}
