// What the packages themselves say about the upgrade, read from the two versions as they are installed.
import { head } from '../../../agent/clip.ts';
import { charBudget, type Section } from '../../../agent/sections.ts';
import type { StageContext } from '../../../core/runner/stage.ts';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import type { MovedPackage } from '../../../core/task/measurements/upgrade.ts';
import { pinsOf } from '../../../core/task/state.ts';
import type { FolderUpgrader, PackageDocuments } from '../../../languages/upgrades.ts';
import { paragraphs } from '../../../lib/format.ts';
import { releasesBetween } from './changelog.ts';
import { upgraderOf } from './environment.ts';

const MAX_PACKAGES = 5;
/** The share of the model's window for each of the two sections. */
const SHARE = 0.12;
const NONE: PackageDocuments = { changelog: null, declarations: null };

export async function briefing(context: StageContext, { red }: Measurement<'upgrade'>): Promise<Section[]> {
  const { state, mirror, model } = context;
  const upgrader = await upgraderOf(context, red.folder);
  if (!upgrader || state.kind !== 'upgrade') return [];
  const { base, startTree } = pinsOf(state);
  const packages = red.packages.slice(0, MAX_PACKAGES);
  const old = await documentsIn(context, upgrader, await mirror.trees.of(base), packages, ({ from }) => from[0]);
  const current = await documentsIn(context, upgrader, state.resetTree ?? startTree, packages, ({ to }) => to);

  const limit = Math.floor(charBudget(model, SHARE) / packages.length);
  const [changelogs, types]: [string[], string[]] = [[], []];
  for (const [i, it] of packages.entries()) {
    const entry = (text: string): string => {
      const whole = `${it.name} ${it.from[0]} to ${it.to}: ${text}`;
      return whole.length > limit
        ? `${head(whole, Math.max(0, limit - 100))}\n[Cut. The installed package has the rest.]`
        : whole;
    };
    changelogs.push(entry(describeChangelog(it, current[i] ?? NONE)));
    types.push(entry(await describeTypes(context, old[i] ?? NONE, current[i] ?? NONE)));
  }
  return [
    { tag: 'package_changelog', text: paragraphs(...changelogs), share: SHARE },
    { tag: 'package_types', text: paragraphs(...types), share: SHARE, need: 'spare' },
  ];
}

async function documentsIn(
  { checkouts }: StageContext,
  upgrader: FolderUpgrader,
  tree: string,
  packages: readonly MovedPackage[],
  versionOf: (moved: MovedPackage) => string | undefined,
): Promise<PackageDocuments[]> {
  await using checkout = await checkouts.editable(tree);
  const installed = await upgrader.installed(checkout.sandbox);
  const documents = [];
  for (const moved of packages) {
    const copy = installed?.find(({ name, version }) => name === moved.name && version === versionOf(moved));
    documents.push(copy ? await upgrader.documents(checkout.sandbox, copy) : NONE);
  }
  return documents;
}

function describeChangelog({ from: [from = ''], to }: MovedPackage, { changelog }: PackageDocuments): string {
  if (changelog === null) return 'it ships no changelog. Read its README and its source where it is installed.';
  const entries = releasesBetween(changelog, from, to);
  return entries
    ? `its changelog says:\n${entries}`
    : `no entry for these versions was found. Its changelog starts:\n${changelog}`;
}

async function describeTypes(
  { mirror: { trees }, state }: StageContext,
  old: PackageDocuments,
  current: PackageDocuments,
): Promise<string> {
  if (current.declarations === null) return 'it ships no type declarations.';
  if (old.declarations === null) return `only the new version ships type declarations:\n${current.declarations}`;
  const treeWith = (content: string): Promise<string> =>
    trees.withFiles(pinsOf(state).startTree, [{ path: '.declarations', content }]);
  const diff = await trees.diff(await treeWith(old.declarations), await treeWith(current.declarations));
  return diff
    ? `its type declarations differ:\n${diff.slice(diff.indexOf('@@'))}`
    : 'its type declarations are the same.';
}
