import type { BudgetHook, ModelReply, Models, Usage } from '../../agent/model/types.ts';
import { Runner } from '../../core/runner/runner.ts';
import type { Settings } from '../../core/task/settings.ts';
import { isActive, type State } from '../../core/task/state.ts';
import type { Progress } from '../../core/task/task.ts';
import type { LearningDeps } from '../learning/job-context.ts';
import { SilentHost } from './host.ts';
import type { Arm, ReplayCase, ReplayResult } from './types.ts';

export interface AttemptOptions {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** Told of each model call as it returns. The ledger keeps nothing of a replay, so whoever pays keeps count here. */
  readonly onCall?: (usage: Usage, model: string) => Promise<void>;
}

export interface Attempted {
  readonly progress: Progress;
  readonly status: Exclude<ReplayResult['status'], 'invalid'>;
}

type OnReply = (reply: ModelReply, stage: string, model: string) => Promise<void>;

/** Runs the pipeline on a case until it ends or waits. `id` names a mirror that holds only the case's past. */
export async function attempt(
  parts: LearningDeps,
  id: string,
  { base, issue, settings }: ReplayCase,
  { recallScope, model, cap }: Arm,
  { signal, onProgress = () => {}, onCall }: AttemptOptions,
): Promise<Attempted> {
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
function statusOf({ status, stop }: State, answered: ReadonlySet<string>): Attempted['status'] {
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
