import { apply, type Event } from '../../core/pipeline/apply.ts';
import { next } from '../../core/pipeline/next.ts';
import { initialState, policyFor } from '../../core/pipeline/transitions.ts';
import type { ProofContext } from '../../core/runner/stage.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import type { Stage } from '../../core/task/routes.ts';
import type { Settings } from '../../core/task/settings.ts';
import type { State } from '../../core/task/state.ts';
import type { Baseline } from '../../core/task/test-run.ts';
import { prepareBase } from '../../stages/prepare/stage.ts';
import { judgeQuality } from '../../stages/quality/stage.ts';
import { verifyChange } from '../../stages/verify/stage.ts';
import { CheckoutFactory, type CheckoutFactoryDeps, InstallError } from '../../workspace/checkout-factory.ts';

/** The stages of a review that need no model. */
const STAGES = {
  prepare: prepareBase,
  verify: verifyChange,
  quality: (context: ProofContext) => judgeQuality(context, []),
};

export type VerifyStage = keyof typeof STAGES;

export interface VerifyRequest {
  readonly repositoryId: string;
  readonly settings: Settings;
  readonly base: string;
  readonly head: string;
  onStage?(stage: VerifyStage): void;
}

/** Runs a review's route up to its first model, and returns the state at that point. Nothing is stored. */
export async function verifyCommit(
  { repositoryId, settings, base, head, onStage }: VerifyRequest,
  deps: Omit<CheckoutFactoryDeps, 'task'>,
): Promise<State> {
  const { mirror } = deps;
  const policy = policyFor(settings, { planFirst: false, hasFallback: false, hasEscalation: false });
  const pins = { base, start: head, startTree: await mirror.trees.of(head), trusted: base };
  let state = apply(initialState({ policy, kind: 'review', guidance: [] }), { type: 'start' });
  state = apply(state, { type: 'outcome', stage: 'fetch', outcome: passed(pins) });
  const saveNotes: ProofContext['saveNotes'] = async (update) => {
    state = apply(state, { type: 'notes', notes: update(state) });
  };

  for (let [stage] = next(state); needsNoModel(stage); [stage] = next(state)) {
    onStage?.(stage);
    const checkouts = new CheckoutFactory({ ...deps, task: { repositoryId, settings, state } });
    const task = { settings, brief: { title: '', body: '', discussion: '' } };
    const outcome = await STAGES[stage]({ task, state, mirror, checkouts, saveNotes }).catch(installFailure);
    state = apply(state, { type: 'outcome', stage, outcome } as Event);
  }
  return state;
}

function needsNoModel(stage: Stage | undefined): stage is VerifyStage {
  return stage !== undefined && stage in STAGES;
}

function installFailure(error: unknown): Outcome<never> {
  if (error instanceof InstallError) return { status: 'failed', failure: error.failure };
  throw error;
}

/** Keeps baselines for as long as the process lives. */
export function baselinesInMemory(): CheckoutFactoryDeps['baselines'] {
  const runs = new Map<string, Baseline>();
  return {
    get: async (_, key) => runs.get(key) ?? null,
    set: async (_, key, baseline) => void runs.set(key, baseline),
  };
}
