import type { Step } from '../../agent/converse.ts';
import type { Section } from '../../agent/sections.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { DatabaseLost } from '../../store/outage.ts';
import { CheckoutFactory, InstallError } from '../../workspace/checkout-factory.ts';
import { GitError } from '../../workspace/git.ts';
import { modelTier } from '../pipeline/attempts.ts';
import type { Host } from '../task/host.ts';
import type { Outcome, Outputs, StageOutcome } from '../task/outcome.ts';
import { modelNameOf, type Stage, stageSchema } from '../task/routes.ts';
import type { State } from '../task/state.ts';
import type { TranscriptEntry } from '../task/transcript.ts';
import type { Background } from './background.ts';
import type { BudgetMeter } from './budget.ts';
import type { RunnerDeps } from './deps.ts';
import { LeaseLost } from './interruption.ts';
import type { LeasedTask } from './leased-task.ts';
import { progressOf } from './reporter.ts';
import type { StageContext, StageDefinition, Stages } from './stage.ts';
import { recordedModel, recordedSandboxes } from './transcript.ts';

const FULL_DISK_WAIT_MS = 60_000;

export interface RunContext {
  readonly deps: RunnerDeps;
  readonly leased: LeasedTask;
  readonly host: Host;
  readonly meter: BudgetMeter;
  readonly signal: AbortSignal;
  readonly background: Background;
  /** Restores the task's commits and trees into the mirror. Returns an outcome only if that failed. */
  restore(): Promise<Outcome<never> | null>;
  onStep(stage: Stage, step: Step): void;
}

/** Runs one stage. An exception becomes its outcome. Null means that it was interrupted, and is still due. */
export async function runStage<S extends Stage>(stage: S, runContext: RunContext): Promise<StageOutcome<S> | null> {
  runContext.background.noteBeginning(stage);
  try {
    return {
      stage,
      outcome:
        (await runContext.restore()) ??
        (await runWithFeatures(runContext.deps.stages[stage], contextFor(stage, runContext))),
    };
  } catch (error) {
    if (error instanceof LeaseLost) throw error;
    if (runContext.signal.aborted) return null;
    if (!(error instanceof DatabaseLost)) return { stage, outcome: errorOutcome(error, stage, runContext) };
    runContext.deps.log.warn(
      { err: error, task: runContext.leased.task.id, stage },
      'A stage is waiting for the database',
    );
    return null;
  }
}

/** An error is of no consequence here, because the stage meets it again when it is due. */
export async function giveHeadStart(stage: Stage, runContext: RunContext): Promise<void> {
  const { deps, leased } = runContext;
  try {
    if (!(await runContext.restore())) await deps.stages[stage].headStart?.(contextFor(stage, runContext));
  } catch (error) {
    deps.log.debug({ err: error, task: leased.task.id, stage }, 'A stage could not start early');
  }
}

export function runWithFeatures<S extends Stage>(
  definition: StageDefinition<S>,
  context: StageContext,
): Promise<Outcome<Outputs[S]>> {
  const run = context.features.reduceRight(
    (inner, { wrapStages }) =>
      () =>
        wrapStages?.[definition.name]?.(context, inner) ?? inner(),
    () => definition.run(context),
  );
  return run();
}

export function findingsFor(reader: Stage, state: State, stages: Stages): Section[] {
  return stageSchema.options.flatMap((stage) => stages[stage].findings?.(state, reader) ?? []);
}

function contextFor(stage: Stage, { deps, leased, host, meter, signal, background, onStep }: RunContext): StageContext {
  const { task } = leased;
  const { store, models, secrets, features, monitor } = deps;
  const note = (entry: TranscriptEntry): void => background.note(stage, entry);
  const sandboxes = recordedSandboxes(deps.sandboxes, note);
  const mirror = deps.mirrors.of(task.repositoryId);
  const { runningBaselines } = background;
  const name = modelNameOf(stage);
  const tier = modelTier(task.state, stage);
  const model = models.pick({ taskId: task.id, stage: name, tier, name: task.settings.models[name] });
  const recorded = recordedModel(model, note, (reply) => monitor?.modelAnswered(name, model.name, reply));
  const checkoutsWith: StageContext['checkoutsWith'] = (recipe, signal) =>
    new CheckoutFactory({ task, recipe, mirror, sandboxes, baselines: store.baselines, runningBaselines, signal });
  return {
    stage,
    task,
    state: task.state,
    host,
    mirror,
    checkouts: checkoutsWith(task.state.notes.recipe?.text ?? null, signal),
    checkoutsWith,
    recipes: store.recipes,
    model: meter.wrap(recorded, name),
    secrets,
    features,
    signal,
    saveNotes: leased.saveNotes,
    findings: () => findingsFor(stage, task.state, deps.stages),
    codeMap: async (tree) => deps.mapper.map(await mirror.trees.files(tree), mirror.git.dir, signal),
    progress: () => leased.confirm().then(() => progressOf(task, deps)),
    onStep: (step) => onStep(stage, step),
    noteOutsiderText: () => leased.record({ type: 'outsider-text' }),
  };
}

function errorOutcome(error: unknown, stage: Stage, { deps, leased }: RunContext): Outcome<never> {
  if (error instanceof InstallError) return { status: 'failed', failure: error.failure };
  deps.log.error({ err: error, task: leased.task.id, stage }, 'A stage threw');
  // Detect a full disk by the system's error text, which Node, git and the sandbox's copy programs all include.
  if (error instanceof Error && /no space left on device|disk quota exceeded/i.test(error.message)) {
    const at = new Date(Date.now() + FULL_DISK_WAIT_MS).toISOString();
    return { status: 'errored', reason: "The worker's disk is full.", retry: { at } };
  }
  if (error instanceof UsageError || error instanceof GitError) return { status: 'errored', reason: error.message };
  return {
    status: 'errored',
    reason: `Redgreen hit an internal error. Its operator can find task ${leased.task.id} in the log.`,
  };
}
