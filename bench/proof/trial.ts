// Judges one real fix, and the wrong changes that are derived from it, as `redgreen verify` does.
import { settingsSchema } from '../../src/core/task/settings.ts';
import { baselinesInMemory, verifyCommit } from '../../src/hosts/terminal/verify.ts';
import { type Verification, verificationOf } from '../../src/messages/verification.ts';
import { partsOf } from '../../src/stages/verify/code-changes.ts';
import { timedRun } from '../../src/stages/verify/suite.ts';
import { CheckoutFactory, type CheckoutFactoryDeps } from '../../src/workspace/checkout-factory.ts';
import { SeededRandom } from '../drill/random.ts';
import { type WrongChange, wrongChanges } from './wrong-changes.ts';

export interface Trial extends Verification {
  readonly repository: string;
  readonly commit: string;
  readonly kind: 'real' | WrongChange['kind'];
  /** The rules that could not be applied. */
  readonly gaps: readonly string[];
  readonly ranOutOfTime: boolean;
  /** Whether a mutated line is listed as one that no test needs. */
  readonly isNamed: boolean;
  /** For a real fix that is proven: the time of one run of its suite, and of the verify and quality stages. */
  readonly seconds?: { readonly suite: number; readonly verify: number; readonly quality: number };
}

/** Wrong changes are derived only from a fix that is proven, since the rest would be refused for the fix's own reason. */
export async function* trialsOf(
  repository: string,
  commit: string,
  deps: Omit<CheckoutFactoryDeps, 'task' | 'baselines'>,
): AsyncIterable<Trial> {
  const { mirror } = deps;
  const base = await mirror.git.line(['rev-parse', `${commit}^`]);
  const [repositoryId, shared] = [repository.replaceAll(/\W/g, '-'), { ...deps, baselines: baselinesInMemory() }];
  const startedAt = new Map<string, number>();
  const judge = async (
    kind: Trial['kind'],
    head: string,
    given: object,
    place?: WrongChange['place'],
  ): Promise<Trial> => {
    const onStage = (stage: string): void => void startedAt.set(stage, performance.now());
    const state = await verifyCommit(
      { repositoryId, settings: settingsSchema.parse(given), base, head, onStage },
      shared,
    );
    onStage('end');
    const { rules = [], unguarded = [], mutation } = state.candidate?.evidence ?? {};
    return {
      ...{ repository, commit, kind, ...verificationOf(state) },
      gaps: rules.flatMap(({ rule, gap }) => (gap ? `${rule}: ${gap}` : [])),
      ranOutOfTime: Boolean(mutation && mutation.tried < mutation.of),
      isNamed: unguarded.some(
        ({ path, line, lines }) => path === place?.path && line <= place.line && place.line < line + lines,
      ),
    };
  };

  const real = await judge('real', commit, {});
  if (real.proof !== 'proven') return yield real;
  const between = (from: string, to: string): number => ((startedAt.get(to) ?? 0) - (startedAt.get(from) ?? 0)) / 1000;
  const [verify, quality] = [between('verify', 'quality'), between('quality', 'end')];
  const tree = await mirror.trees.of(commit);
  const pins = { base, start: commit, startTree: tree, trusted: base };
  const checkouts = new CheckoutFactory({
    ...shared,
    task: { repositoryId, settings: settingsSchema.parse({}), state: { pins } },
  });
  const project = await checkouts.project(tree);
  {
    await using checkout = await checkouts.installed(tree);
    yield { ...real, seconds: { suite: (await timedRun(project, checkout, undefined)).seconds, verify, quality } };
  }

  const parts = await partsOf(mirror.trees, project, base, tree);
  for (const { kind, tree: wrong, place } of await wrongChanges(
    mirror.trees,
    project,
    base,
    parts,
    new SeededRandom(1),
  )) {
    // No linter may refuse a wrong change for its style, and only a mutated line can be named.
    const settings = { stages: { quality: false }, limits: kind === 'mutated' ? {} : { mutation_seconds: 0 } };
    yield await judge(kind, await mirror.history.scratch(wrong, [base]), settings, place);
  }
}
