// The rule that the build, the linter and the type checker pass because the code was repaired.
import type { ProofContext } from '../../../core/runner/stage.ts';
import { changeOf, pinsOf } from '../../../core/task/state.ts';
import { installRelated } from '../../../languages/install-review.ts';
import type { FileChange } from '../../../workspace/trees.ts';
import { type RuleInput, violationFor } from '../../guard/rules.ts';
import { runAnalysers } from '../../quality/stage.ts';
import { isSettingsFile, keepsSettings } from '../settings.ts';
import { newSuppressions } from '../suppressions.ts';

export async function noNewSuppressions({ state, trees, project, startTree, tree }: RuleInput): Promise<string[]> {
  const isCode = (path: string): boolean => project.isSource(path) || project.isTest(path);
  const found = await newSuppressions(trees, state.resetTree ?? startTree, tree, isCode);
  return violationFor(
    found,
    (paths) => `Adapt the code to the new version, and remove the new suppressions: ${paths}.`,
  );
}

/**
 * The edited settings files, if the tools pass only with them. A new version may call for other settings, and no run can
 * tell those from looser ones.
 */
export async function decisiveSettings(context: ProofContext): Promise<string[]> {
  const {
    state,
    mirror: { trees },
  } = context;
  const [{ base, startTree }, { tree }] = [pinsOf(state), changeOf(state)];
  // A manifest goes back only as far as the bump, which has to stay.
  const manifests = await installRelated((await trees.changes(base, tree)).map(({ path }) => path));
  const candidates = [
    ...(await trees.changes(tree, base)).filter(({ path }) => !manifests.includes(path)),
    ...(await trees.changes(tree, state.resetTree ?? startTree)).filter(({ path }) => manifests.includes(path)),
  ];
  const reverts: FileChange[] = [];
  for (const change of candidates.filter(({ path }) => isSettingsFile(path))) {
    const [edited, original] = [String(await trees.content(change.before)), String(await trees.content(change.after))];
    if (!keepsSettings(change.path, original, edited)) reverts.push(change);
  }
  if (reverts.length === 0) return [];
  const reports = await runAnalysers(context, await trees.graft(tree, reverts));
  return reports.some(({ findings }) => findings.length > 0) ? reverts.map(({ path }) => path) : [];
}
