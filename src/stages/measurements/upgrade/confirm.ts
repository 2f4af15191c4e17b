import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import type { Loading, MovedPackage, ProvenPackage } from '../../../core/task/measurements/upgrade.ts';
import { isFollowUp } from '../../../core/task/routes.ts';
import { changeOf, pinsOf } from '../../../core/task/state.ts';
import type { FolderUpgrader, InstalledPackage } from '../../../languages/upgrades.ts';
import { runAnalysers } from '../../quality/stage.ts';
import { ruleViolation } from '../../verify/problems.ts';
import type { Suite } from '../../verify/suite.ts';
import type { Judgement } from '../method.ts';
import { describeFindings } from './bump.ts';
import { findCopiedFile } from './copied-code.ts';
import { installedIn, upgraderOf } from './environment.ts';
import { findLoading } from './loading.ts';
import { decisiveSettings } from './tools.ts';
import { compareVersions, copiesOf, directOrAll, olderThan, otherMoves, sampleOf, versionsOf } from './versions.ts';

/** Each package costs one run of the suite. */
const MAX_TRACED_PACKAGES = 5;

export async function confirm(
  context: ProofContext,
  measurement: Measurement<'upgrade'>,
  suite: Suite | null,
): Promise<Judgement<'upgrade'>> {
  const { state } = context;
  const [{ base, start }, { tree }, { red }] = [pinsOf(state), changeOf(state), measurement];
  const upgrader = await upgraderOf(context, red.folder);
  const after = upgrader && (await installedIn(context, upgrader, tree));
  const onBase = upgrader && (await inspectBase(context, upgrader, red.packages));
  if (!upgrader || !after || !onBase)
    return { status: 'unproven', reason: 'Redgreen could not read which packages are installed.' };

  // On a pull request, a person or a bot may have moved a package further since it was measured.
  const mayBeLater = isFollowUp(state.kind) || start !== base;
  const found = red.packages.map((frozen) => asInstalled(frozen, after, mayBeLater));
  const differences = found.filter((it) => typeof it === 'string');
  if (differences.length > 0) return failed(differences.join(' '));
  const moved = found.filter((it) => typeof it !== 'string');
  if (onBase.copiedFile)
    return failed(`\`${onBase.copiedFile}\` copies code from the old version. Use the new one instead.`);

  const reports = await runAnalysers(context, tree);
  const findings = reports.flatMap((report) => report.findings);
  if (findings.length > 0)
    return failed('The build, the linter or the type checker finds new errors.', describeFindings(findings));
  if (!suite) return { status: 'unproven', reason: 'The new version installs, but no test runs with it.' };
  const settings = await decisiveSettings(context);
  if (settings.length > 0)
    return {
      status: 'unproven',
      reason: `The build, the linter or the type checker passes only with other settings in ${settings.join(', ')}.`,
    };

  const packages = await withLoading(context, upgrader, suite, moved);
  for (const it of packages.filter(({ loading }) => loading.by === 'none')) {
    if (await wasLoaded(context, upgrader, suite, it))
      return failed(
        `The tests loaded \`${it.name}\` before, and no longer do. The code must use the new version, and nothing in its place.`,
      );
  }
  const others = sampleOf(
    otherMoves(
      onBase.installed,
      after,
      moved.map(({ name }) => name),
    ),
  );
  const tools = reports.flatMap(({ command, hasJudged }) => (hasJudged ? command : []));
  return { status: 'proven', measurement: { ...measurement, green: { packages, others, tools } } };
}

async function withLoading(
  context: ProofContext,
  upgrader: FolderUpgrader,
  suite: Suite,
  moved: readonly MovedPackage[],
): Promise<ProvenPackage[]> {
  const { tree } = changeOf(context.state);
  const files = await context.mirror.trees.files(tree);
  const packages: ProvenPackage[] = [];
  for (const [i, it] of moved.entries()) {
    const isNew = (version: string): boolean => compareVersions(version, it.to) >= 0;
    const loading: Loading =
      i < MAX_TRACED_PACKAGES
        ? await findLoading(context, upgrader, { ...suite, tree }, it.name, isNew)
        : { by: 'unknown' };
    packages.push({ ...it, loading, substitutions: sampleOf(await upgrader.substitutions(files, it.name)) });
  }
  return packages;
}

async function inspectBase(
  context: ProofContext,
  upgrader: FolderUpgrader,
  packages: readonly MovedPackage[],
): Promise<{ installed: InstalledPackage[]; copiedFile: string | null } | null> {
  const { checkouts, mirror, state } = context;
  await using checkout = await checkouts.installed(await mirror.trees.of(pinsOf(state).base));
  const installed = await upgrader.installed(checkout.sandbox);
  if (!installed) return null;
  const old = installed.filter(({ name, version }) =>
    packages.some((it) => it.name === name && it.from.includes(version)),
  );
  return { installed, copiedFile: await findCopiedFile(context, checkout.sandbox, old) };
}

/** The package as the change installs it, or a sentence that says how that differs from what is frozen. */
function asInstalled(
  frozen: MovedPackage,
  installed: readonly InstalledPackage[],
  mayBeLater: boolean,
): MovedPackage | string {
  const { name, to, usedBy, older } = frozen;
  const copies = copiesOf(installed, name);
  const fitting = copies.filter(({ version }) => version === to || (mayBeLater && compareVersions(version, to) > 0));
  const [version] = versionsOf(usedBy.length > 0 ? directOrAll(fitting) : fitting);
  const isEverywhere = usedBy.every((folder) => fitting.some((copy) => copy.usedBy.includes(folder)));
  const watched = usedBy.length > 0 ? directOrAll(copies) : copies;
  const isOldBack = olderThan(to, watched).some((it) => !older.includes(it));
  if (version !== undefined && isEverywhere && !isOldBack)
    return { ...frozen, to: version, older: olderThan(to, copies) };
  const found = versionsOf(watched).join(' and ') || 'no copy from the registry';
  return `\`${name}\` is frozen at ${to}${usedBy.some((it) => it !== '.') ? ` in ${usedBy.join(', ')}` : ''}, and a fresh checkout of the change installs ${found}.`;
}

/** Only an edit of the code can have put something else in the package's place. */
async function wasLoaded(
  context: ProofContext,
  upgrader: FolderUpgrader,
  suite: Suite,
  { name, from, usedBy }: MovedPackage,
): Promise<boolean> {
  const { state, mirror } = context;
  if (usedBy.length === 0 || (state.kind === 'upgrade' && changeOf(state).tree === state.resetTree)) return false;
  const onBase = { tree: await mirror.trees.of(pinsOf(state).base), run: suite.baseline, files: suite.files };
  const { by } = await findLoading(context, upgrader, onBase, name, (version) => from.includes(version));
  return by === 'tests' || by === 'run';
}

function failed(summary: string, detail?: string): Judgement<'upgrade'> {
  return { status: 'failed', problem: ruleViolation(summary, detail) };
}
