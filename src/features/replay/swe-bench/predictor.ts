import { createHash } from 'node:crypto';
import type { Settings } from '../../../core/task/settings.ts';
import type { State } from '../../../core/task/state.ts';
import { toPlainText } from '../../../hosts/terminal/screen.ts';
import { redact } from '../../../lib/redact.ts';
import { UsageError } from '../../../lib/usage-error.ts';
import { GitError } from '../../../workspace/git.ts';
import type { LearningDeps } from '../../learning/context.ts';
import { type AttemptOptions, attempt } from '../attempt.ts';
import { copyPast } from '../mirrors.ts';
import { whyUndelivered } from '../replayer.ts';
import { replayIdsOf } from '../types.ts';
import { type Instance, issueOf } from './instances.ts';
import { patchFor } from './patch.ts';
import type { Prediction } from './predictions.ts';
import type { Source } from './sources.ts';

const NO_PATCH = { model_patch: '', left_out: [] };
const NO_SPEND = { usd: 0, tokens: 0, minutes: 0 };

export interface PredictorSetup {
  /** The absolute path of the predictions. Runs with different files share no task. */
  readonly file: string;
  readonly source: Source;
  readonly settings: Settings;
  /** Null for the models as they are configured. */
  readonly model: string | null;
  /** What the harness calls the run. It names a folder after it. */
  readonly name: string;
}

/**
 * Runs the pipeline on instances. Each has a mirror, snapshots and records of its own, so nothing passes from one to
 * the next. They last until `discard`, which lets an interrupted task continue from its last finished stage.
 *
 * The task gets the problem statement and the base commit's history, with no learnings and no web search. Two leaks
 * remain: a public fix in the model's training data, and a later release that the task installs from a registry.
 */
export class Predictor {
  readonly #deps: LearningDeps;
  readonly #setup: PredictorSetup;

  constructor(deps: LearningDeps, setup: PredictorSetup) {
    this.#deps = deps;
    this.#setup = setup;
  }

  /** Returns null if the signal ended the task. */
  async predict(instance: Instance, options: AttemptOptions): Promise<Prediction | null> {
    const { settings, model, name } = this.#setup;
    const [id, base] = [this.#idOf(instance), instance.base_commit];
    const lineOf = (result: Omit<Prediction, 'instance_id' | 'model_name_or_path' | 'conditions'>): Prediction => ({
      instance_id: instance.instance_id,
      model_name_or_path: name,
      ...result,
      reason: result.reason && redact(result.reason, this.#deps.secrets),
      conditions: conditionsOf(instance, this.#setup),
    });
    using _past = this.#deps.mirrors.hold(id);
    const reason = await this.#fetch(instance);
    if (options.signal.aborted) return null;
    if (reason)
      return lineOf({
        ...NO_PATCH,
        status: 'unfetched',
        proof: null,
        reason,
        spend: await this.pendingSpend(instance),
      });

    const recallScope = { type: 'replay', past: null, specialist: null } as const;
    const conditions = { recallScope, model, cap: { usd: null, tokens: null } };
    const result = await attempt(this.#deps, id, { base, issue: issueOf(instance), settings }, conditions, options);
    if (result.status === 'interrupted') return null;
    const { state } = result.progress.task;
    const { usd, tokens, minutes } = result.progress.bill;
    const isFinished = result.status === 'judged';
    const tree = isFinished && (state.commit ?? state.candidate?.change)?.tree;
    const patch = tree ? await patchFor(this.#deps.mirrors.of(id), instance, tree) : NO_PATCH;
    return lineOf({
      ...patch,
      status: isFinished ? 'finished' : 'errored',
      proof: patch.model_patch ? proofOf(state) : null,
      reason: state.delivery ? null : toPlainText(whyUndelivered(result)),
      spend: { usd, tokens, minutes },
    });
  }

  /** What the instance's interrupted task has spent, if it has one. */
  async pendingSpend(instance: Instance): Promise<Prediction['spend']> {
    const { tasks, ledger } = this.#deps.store;
    const [task] = await tasks.inThread(this.#idOf(instance));
    const { usd, tokens, minutes } = task ? await ledger.bill(task.id) : NO_SPEND;
    return { usd, tokens, minutes };
  }

  async discard(instance: Instance): Promise<void> {
    const id = this.#idOf(instance);
    await this.#deps.store.repositories.purge(id);
    await this.#deps.mirrors.forget(id);
    await this.#deps.sandboxes.forget(id);
  }

  /** Fills the instance's mirror. Returns why that failed, or null. */
  async #fetch(instance: Instance): Promise<string | null> {
    const { mirrors } = this.#deps;
    const { repo, base_commit: base } = instance;
    const sourceId = `swe-bench-${repo.toLowerCase()}`;
    using _source = mirrors.hold(sourceId);
    try {
      await this.#setup.source(instance, mirrors.of(sourceId));
      // The time of the fix is not known, so the base stands for it: no later tag is copied.
      await copyPast(mirrors.of(sourceId), { base, fix: base }, mirrors.of(this.#idOf(instance)));
      return null;
    } catch (error) {
      if (!(error instanceof GitError || error instanceof UsageError)) throw error;
      return `${base} of ${repo} cannot be fetched. Check base_commit, and that a clone is complete. ${error.message}`;
    }
  }

  #idOf(instance: Instance): string {
    return replayIdsOf(hash([this.#setup.file, instance.instance_id, conditionsOf(instance, this.#setup)])).attempt;
  }
}

/** A hash of what all instances of a run share, and then one of the instance. */
export function conditionsOf(instance: Instance, setup: PredictorSetup): string {
  return `${sharedConditions(setup)}-${hash([instance.base_commit, issueOf(instance)])}`;
}

export function sharedConditions({ settings, model, name }: PredictorSetup): string {
  return hash([settings, model, name]);
}

function proofOf({ delivery, candidate }: State): Prediction['proof'] {
  if (!delivery) return 'undelivered';
  return candidate?.evidence?.proof.status === 'proven' ? 'proven' : 'unproven';
}

function hash(values: readonly unknown[]): string {
  return createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 32);
}
