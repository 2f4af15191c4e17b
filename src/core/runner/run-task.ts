import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from '../../agent/converse.ts';
import { next, willPrepare } from '../pipeline/next.ts';
import type { Host } from '../task/host.ts';
import type { Outcome, StageOutcome } from '../task/outcome.ts';
import type { Stage } from '../task/routes.ts';
import { Background } from './background.ts';
import { BudgetMeter } from './budget.ts';
import { restore } from './checkpoints.ts';
import type { RunnerDeps } from './deps.ts';
import { Interruption } from './interruption.ts';
import type { LeasedTask } from './leased-task.ts';
import type { Reporter } from './reporter.ts';
import { giveHeadStart, type RunContext, runStage } from './run-stage.ts';

const WATCH_EVERY_MS = 1000;
const CHARGE_EVERY_TICKS = 3;
const PAUSE_AFTER_ERROR_MS = 1000;
/** These stages cost no money, so finished work is delivered even if the last gate used up the budget. */
const FREE_STAGES: readonly Stage[] = ['suite', 'commit', 'deliver'];

export interface RunOptions {
  /** Aborts when the process is stopping. The running stage is abandoned, and runs again elsewhere or later. */
  readonly signal: AbortSignal;
  readonly onStep?: (stage: Stage, step: Step) => void;
}

/** Runs a task's stages until it ends, waits or is interrupted. */
export async function runTask(
  leased: LeasedTask,
  host: Host,
  reporter: Reporter,
  deps: RunnerDeps,
  options: RunOptions,
): Promise<void> {
  using _mirror = deps.mirrors.hold(leased.task.repositoryId);
  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, options.signal]);
  const meter = new BudgetMeter(leased.task, deps.store.ledger, deps.dailyLimits, controller, options.signal);
  const background = new Background(leased.transcript, signal);
  const runContext: RunContext = {
    deps,
    leased,
    host,
    meter,
    signal,
    background,
    restore: restorer(leased, host, deps),
    onStep: options.onStep ?? (() => {}),
  };

  await beforeStages(leased, deps, options.signal);
  await leased.record({ type: 'start' });
  {
    await using _background = background;
    await using _watching = watch(runContext, controller, reporter);
    for (let due = next(leased.task.state); due.length > 0; due = next(leased.task.state)) {
      reporter.reportSoon();
      if (!due.some((stage) => FREE_STAGES.includes(stage))) await meter.enforce();
      await checkCancelled(runContext, controller);
      if (signal.aborted) break;
      await prepareEarly(runContext);
      await runGroup(due, { ...runContext, signal: background.signal });
      if (leased.task.state.status === 'running') await beforeStages(leased, deps, options.signal);
    }
  }
  await meter.chargeTime();
  const { reason } = controller.signal;
  if (reason instanceof Interruption && reason.event) await leased.record(reason.event);
}

async function beforeStages(leased: LeasedTask, { features }: RunnerDeps, signal: AbortSignal): Promise<void> {
  for (const feature of features) await feature.beforeStages?.(leased.task, leased.saveNotes, signal);
}

/** The base commit is installed and tested while the stages before `prepare` run. Triage may show that to be needless. */
async function prepareEarly(runContext: RunContext): Promise<void> {
  const { leased, background } = runContext;
  const { state } = leased.task;
  if (!willPrepare(state)) return background.stop();
  if (next(state).some((stage) => stage === 'prepare' || stage === 'setup')) return;
  background.startOnce((signal) => giveHeadStart('prepare', { ...runContext, signal }));
}

async function runGroup(stages: readonly Stage[], runContext: RunContext): Promise<void> {
  const { leased, deps, signal, background } = runContext;
  const errored: StageOutcome[] = [];
  const running = new Set(stages);
  let isCutShort = false;
  const runs = stages.map(async (stage) => {
    const startedAt = performance.now();
    const result = (await runStage(stage, runContext)) as StageOutcome | null;
    running.delete(stage);
    isCutShort ||= !result && !signal.aborted;
    if (!result) return;
    const [{ status }, seconds] = [result.outcome, Math.round(performance.now() - startedAt) / 1000];
    deps.log.info({ task: leased.task.id, stage, status, seconds }, 'A stage ended');
    deps.monitor?.stageEnded(stage, status, seconds);
    // An error may make the task wait, so it is held until the stages beside it have saved their results.
    if (status === 'errored') errored.push(result);
    else await leased.record({ type: 'outcome', ...result });
    // The pipeline ignores the outcome of a stage that is no longer due, so such a stage is not paid for any further.
    const due = next(leased.task.state);
    if (running.size > 0 && !due.some((each) => running.has(each))) await background.stop();
  });
  for (const run of await Promise.allSettled(runs)) if (run.status === 'rejected') throw run.reason;
  for (const result of errored) await leased.record({ type: 'outcome', ...result });
  if ((errored.length > 0 || isCutShort) && leased.task.state.status === 'running') await sleep(PAUSE_AFTER_ERROR_MS);
}

/** Restores once for all stages, and again only after a failure. */
function restorer(leased: LeasedTask, host: Host, { store, mirrors }: RunnerDeps): RunContext['restore'] {
  let restoring: Promise<Outcome<never> | null> | null = null;
  const attempt = async (): Promise<Outcome<never> | null> => {
    const { id, repositoryId, state } = leased.task;
    return restore(state, await store.tasks.patches(id), mirrors.of(repositoryId), host);
  };
  return async () => {
    // Restore nothing until `fetch` is done, because earlier attempts' trees need the pinned commits.
    if (!('fetch' in leased.task.state.done)) return null;
    restoring ??= attempt();
    const outcome = await restoring.catch((error: unknown) => {
      restoring = null;
      throw error;
    });
    if (outcome) restoring = null;
    return outcome;
  };
}

/** Interrupts the task if it was cancelled, or taken by another worker. */
async function checkCancelled({ leased }: RunContext, controller: AbortController): Promise<void> {
  const lease = await leased.poll();
  if (!lease) controller.abort(new Interruption(null));
  else if (lease.cancellation) controller.abort(new Interruption({ type: 'cancel', cancellation: lease.cancellation }));
}

/** While a stage runs, checks for cancellation, charges its time and reports progress. */
function watch(runContext: RunContext, controller: AbortController, reporter: Reporter): AsyncDisposable {
  const { leased, meter, deps } = runContext;
  const done = new AbortController();
  const watching = (async (): Promise<void> => {
    for (let tick = 1; await sleep(WATCH_EVERY_MS, true, { signal: done.signal }).catch(() => false); tick++) {
      try {
        await checkCancelled(runContext, controller);
        reporter.reportSoon();
        if (tick % CHARGE_EVERY_TICKS !== 0) continue;
        await meter.chargeTime();
        if (!next(leased.task.state).some((stage) => FREE_STAGES.includes(stage))) await meter.enforce();
      } catch (error) {
        deps.log.warn({ err: error, task: leased.task.id }, 'Checking for cancellation and budget failed');
      }
    }
  })();
  return {
    [Symbol.asyncDispose]: (): Promise<void> => {
      done.abort();
      return watching;
    },
  };
}
