// Where the `guard` and `verify` stages hand over to a measurement's method.
import type { ProofContext } from '../../core/runner/stage.ts';
import type { Measurement } from '../../core/task/measurements/index.ts';
import { changeOf } from '../../core/task/state.ts';
import type { Trees } from '../../workspace/trees.ts';
import { isRequestedRevision, type RuleInput, violationFor } from '../guard/rules.ts';
import type { Suite } from '../verify/suite.ts';
import { methodFor } from './index.ts';
import type { Judgement } from './method.ts';

/** A person's commit, a merge or a maintainer's request may alter what is frozen. `verify` then judges the result. */
export async function measurementKept(input: RuleInput): Promise<string[]> {
  const { state, trees, startTree, tree } = input;
  const { measurement, resetTree, conflicts } = state;
  if (!measurement || isRequestedRevision(input)) return [];
  const edits = await trees.changes(resetTree ?? startTree, tree);
  const altered = measurement.files.filter(
    ({ path }) => edits.some((edit) => edit.path === path) && !conflicts.includes(path),
  );
  return [
    ...violationFor(
      altered,
      (paths) => `A frozen file was altered: ${paths}. Put it back; if it is wrong, submit \`test_is_wrong\`.`,
    ),
    ...(await methodFor(measurement).violations(input, measurement)),
  ];
}

/** Measures the change with the frozen files as it has them, since a person or a merge may have edited those. */
export async function judgeMeasurement(context: ProofContext, suite: Suite | null): Promise<Judgement> {
  const { state, mirror } = context;
  if (!state.measurement) return { status: 'unproven', reason: state.unproven ?? 'Nothing was measured.' };
  const measurement = await withCurrentFiles(mirror.trees, state.measurement, changeOf(state).tree);
  const gone = state.measurement.files.find(({ path }) => !measurement.files.some((file) => file.path === path));
  if (gone) return { status: 'unproven', reason: `\`${gone.path}\` defined the measurement, and is gone.` };
  return methodFor(measurement).confirm(context, measurement, suite);
}

async function withCurrentFiles(trees: Trees, measurement: Measurement, tree: string): Promise<Measurement> {
  const { entries } = await trees.files(tree);
  const files = entries.filter(({ path }) => measurement.files.some((file) => file.path === path));
  return { ...measurement, files: files.map(({ path, blob }) => ({ path, blob })) };
}
