import type { ProofContext } from '../../core/runner/stage.ts';
import type { Evidence, FrozenTests, ProofRule } from '../../core/task/evidence.ts';
import { changeOf, pinsOf } from '../../core/task/state.ts';
import type { Project } from '../../languages/project.ts';
import { AlteredCheckout } from './altered-checkout.ts';
import { canaryFails } from './canary.ts';
import { type ChangeParts, partsOf } from './code-changes.ts';
import { executesChange, runMarked } from './execution.ts';
import { FrozenRuns, type KnownRun, type RuleResult } from './frozen-runs.ts';
import { needsMoreThanNewNames } from './new-names.ts';
import { greenAgain, redAgain } from './repeat.ts';

export type RulesResult =
  | {
      readonly status: 'confirmed';
      /** The tests that were red again. */
      readonly frozen: FrozenTests;
      readonly rules: Evidence['rules'];
      readonly parts: ChangeParts;
    }
  | Extract<RuleResult, { status: 'broken' }>;

/** Tests that went from red to green are proof only if they also meet these rules. Each is decided by running code. */
export async function applyRules(
  context: ProofContext,
  project: Project,
  claimed: FrozenTests,
  known: KnownRun,
): Promise<RulesResult> {
  const parts = await partsOf(context.mirror.trees, project, pinsOf(context.state).base, changeOf(context.state).tree);
  const red = await redAgain(context, new FrozenRuns(context, project, claimed, known), parts);
  if ('reason' in red) return { status: 'broken', by: 'test', reason: red.reason };

  const runs = new FrozenRuns(context, project, red.frozen, known);
  await using fresh = await context.checkouts.installed(parts.tree);
  const checkout = new AlteredCheckout(context, fresh);
  const marked = await runMarked(context, runs, parts, checkout);
  const checks: [ProofRule | null, () => Promise<RuleResult>][] = [
    ['repeats', () => greenAgain(runs, parts, checkout, marked.run)],
    ['canary', () => canaryFails(context, runs, parts, checkout)],
    ['executes', () => executesChange(context, runs, parts, checkout, marked)],
    [null, () => needsMoreThanNewNames(context, runs, parts, checkout)],
  ];
  const rules: Evidence['rules'] = [];
  for (const [rule, check] of checks) {
    const result = await check();
    if (result.status === 'broken') return result;
    if (rule) rules.push({ rule, gap: result.status === 'gap' ? result.reason : null });
  }
  return { status: 'confirmed', frozen: red.frozen, rules, parts };
}
