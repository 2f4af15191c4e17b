import { randomUUID } from 'node:crypto';
import { retryWhileDbDown } from '../../store/outage.ts';
import type { Store } from '../../store/store.ts';
import { apply, type Event } from '../pipeline/apply.ts';
import { attachmentsOf } from '../pipeline/attachments.ts';
import { linksOf } from '../pipeline/links.ts';
import { next } from '../pipeline/next.ts';
import { initialState, policyFor } from '../pipeline/transitions.ts';
import type { FrozenTests } from '../task/evidence.ts';
import type { Host } from '../task/host.ts';
import type { StageOutcome } from '../task/outcome.ts';
import type { Kind } from '../task/routes.ts';
import { hasEnded, isActive, type Policy, type State } from '../task/state.ts';
import type { Progress, Task } from '../task/task.ts';
import { cancelIfIdle } from './cancellation.ts';
import type { RunnerDeps } from './deps.ts';
import { LeaseLost } from './interruption.ts';
import { LeasedTask } from './leased-task.ts';
import { progressOf, Reporter } from './reporter.ts';
import { type RunOptions, runTask } from './run-task.ts';
import { readableTrees } from './stage.ts';

/** After this many worker crashes in a row, the stage is not retried until a person asks. */
const MAX_CRASHES = 3;

export interface NewTask extends Omit<Task, 'id' | 'state'> {
  /** Null lets triage choose. */
  readonly kind: Kind | null;
  readonly guidance: readonly string[];
  readonly frozen?: FrozenTests | null;
  readonly measurement?: State['measurement'];
  readonly accepted?: State['accepted'];
  readonly planFirst?: boolean;
  readonly isMention?: boolean;
  /** Image files that were passed along with the text. */
  readonly images?: readonly string[];
  /** Other files that were. */
  readonly files?: readonly string[];
  /** The states of earlier tasks on the same text, newest first. */
  readonly earlier?: readonly State[];
}

/** Runs tasks for any host. */
export class Runner {
  readonly #deps: RunnerDeps;

  constructor(deps: RunnerDeps) {
    this.#deps = deps;
  }

  /** Builds a new task without storing it. */
  draft(request: NewTask): Task {
    const {
      kind,
      guidance,
      frozen,
      measurement,
      accepted,
      planFirst,
      isMention,
      images = [],
      files = [],
      earlier = [],
      ...task
    } = request;
    const { fromOutsider, parentKind } = task.brief;
    const policy = this.policy(task, planFirst);
    const texts = { brief: task.brief, kind, guidance };
    const attachments = attachmentsOf({ ...texts, images, seen: earlier.flatMap((each) => each.attachments) });
    const links = linksOf({ ...texts, files, seen: earlier.flatMap((each) => each.links) });
    const state = initialState({
      policy,
      kind,
      guidance,
      attachments,
      links,
      frozen,
      measurement,
      accepted,
      fromOutsider,
      parentKind,
      isMention,
    });
    return { ...task, id: randomUUID(), state };
  }

  policy({ settings }: Pick<Task, 'settings'>, planFirst = false): Policy {
    const { models } = this.#deps;
    return policyFor(settings, {
      planFirst,
      hasFallback: models.has('fallback'),
      hasEscalation: models.has('escalation'),
    });
  }

  /** The diff between two of a task's trees, as a person should read it. */
  async diff({ repositoryId, state }: Task, from: string, to: string): Promise<string> {
    const { features, mirrors } = this.#deps;
    const mirror = mirrors.of(repositoryId);
    return mirror.trees.diff(...(await readableTrees({ features, mirror, state }, from, to)));
  }

  /** Records an event on a task that no worker is running, along with any change to the task's other fields. */
  steer(task: Task, event: Event, store: Store = this.#deps.store): Promise<void> {
    return store.transaction(async ({ tasks }) => {
      const { task: stored, lease } = await tasks.claim(task.id);
      const events = [{ stage: null, type: event.type, data: event }];
      await tasks.save(lease, { task: { ...task, state: apply(stored.state, event) }, patches: [], events });
      await tasks.release(lease);
    });
  }

  progress(task: Task): Promise<Progress> {
    return progressOf(task, this.#deps);
  }

  /**
   * Runs the task until it ends or waits, and reports that to the host. It is still active on return only if
   * the process is stopping or another worker has taken it.
   */
  async run(taskId: string, host: Host, options: RunOptions): Promise<Task> {
    const token = randomUUID();
    const { task, lease, crashes } = await retryWhileDbDown(options.signal, () =>
      this.#deps.store.tasks.claim(taskId, token),
    );
    const leased = new LeasedTask(task, lease, this.#deps, options.signal);
    const reporter = new Reporter(leased, host, this.#deps);
    try {
      if (task.cancellation) await leased.record({ type: 'cancel', cancellation: task.cancellation });
      if (crashes >= MAX_CRASHES) await giveUp(leased);
      if (isActive(leased.task.state.status)) await runTask(leased, host, reporter, this.#deps, options);
      // These hooks run before the report, since only an unreported task is run again after a crash.
      if (hasEnded(leased.task.state.status))
        for (const feature of this.#deps.features) await feature.afterTask?.(leased.task);
      if (!isActive(leased.task.state.status)) await reporter.finish();
    } catch (error) {
      if (!(error instanceof LeaseLost)) throw error;
      this.#deps.log.warn({ task: taskId }, 'Another worker has taken the task');
    } finally {
      await reporter.idle();
      await leased.release();
    }
    // A cancellation may have been requested after the run last looked for one.
    if (!hasEnded(leased.task.state.status)) await cancelIfIdle(this.#deps.store, taskId);
    return leased.task;
  }
}

async function giveUp(leased: LeasedTask): Promise<void> {
  const [stage] = next(leased.task.state);
  const reason = `Redgreen's process died ${MAX_CRASHES} times during this stage. Its operator should check the log and the machine's memory.`;
  if (!stage) return;
  // The cast is safe, since every stage can error. The compiler checks no more than 25 members of a union.
  const result = { stage, outcome: { status: 'errored', reason, retry: 'never' } } as StageOutcome;
  await leased.record({ type: 'outcome', ...result });
}
