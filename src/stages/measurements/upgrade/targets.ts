// Checks the packages that the model named against what is installed, before and after they are moved.
import type { MovedPackage } from '../../../core/task/measurements/upgrade.ts';
import type { FolderUpgrader, InstalledPackage, PackageTarget } from '../../../languages/upgrades.ts';
import { isRegistryPackage } from '../../code/install-tool.ts';
import type { Try } from '../ask.ts';
import { compareVersions, copiesOf, directOrAll, movement, versionsOf } from './versions.ts';

const VERSION = /^(?:latest|\d[\w.+-]*)$/;

type Copies = readonly InstalledPackage[];

/** The packages that have to move, in the toolchain's spelling, or why there are none. */
export function dueTargets(
  asked: readonly PackageTarget[],
  upgrader: Pick<FolderUpgrader, 'canonicalName'>,
  installed: Copies,
  folder: string,
): PackageTarget[] | Try {
  const targets = new Map<string, PackageTarget>();
  for (const it of asked) {
    const name = isRegistryPackage(it.name) ? upgrader.canonicalName(it.name) : null;
    const version = it.version.replace(/^v(?=\d)|(?:\.[x*])+$/g, '');
    if (name === null) return unusable(`${JSON.stringify(it.name)} is not the name of a package in a registry.`);
    if (!VERSION.test(version))
      return unusable(`${JSON.stringify(it.version)} is not a version, its first numbers, or \`latest\`.`);
    const problem = whyNotMovable({ name, version }, installed, folder);
    if (problem) return unusable(problem);
    targets.set(name, { name, version });
  }
  if (targets.size === 0) return unusable('No package was named in `packages`.');
  const due = [...targets.values()].filter(
    (it) => !inFolder(installed, it.name, folder).every((copy) => isPast(copy, it)),
  );
  return due.length > 0 ? due : alreadyThere([...targets.values()], installed, folder);
}

/** How the packages moved, or why that is not the upgrade that was asked for. */
export function movedTargets(
  targets: readonly PackageTarget[],
  before: Copies,
  after: Copies,
  folder: string,
): MovedPackage[] | Try {
  const packages: MovedPackage[] = [];
  for (const { name, version } of targets) {
    const moved = movement(name, before, after);
    const versions = versionsOf(inFolder(after, name, folder));
    if (version !== 'latest' && compareVersions(moved?.to ?? versions[0] ?? '', version) < 0) {
      return unusable(
        `\`${name}\` is left at ${versions.join(' and ')}. Another package's range, an override, an alias or a patch keeps it from ${version}, so that has to move too.`,
      );
    }
    if (moved) packages.push(moved);
  }
  return packages.length > 0 ? packages : alreadyThere(targets, before, folder);
}

export function unusable(reason: string, output?: string): Try {
  return { status: 'unusable', reason, output };
}

/** The copies that an upgrade in this folder is about. */
function inFolder(installed: Copies, name: string, folder: string): InstalledPackage[] {
  const isInside = (user: string): boolean => folder === '.' || `${user}/`.startsWith(`${folder}/`);
  return directOrAll(copiesOf(installed, name)).filter(({ usedBy }) => usedBy.length === 0 || usedBy.some(isInside));
}

/** Whether moving a copy to the target could not take it forward. */
function isPast({ version }: InstalledPackage, target: PackageTarget): boolean {
  const isOpen = target.version === 'latest' || version.startsWith(`${target.version}.`);
  return !isOpen && compareVersions(version, target.version) >= 0;
}

function whyNotMovable(target: PackageTarget, installed: Copies, folder: string): string | null {
  const { name, version } = target;
  const [all, copies] = [copiesOf(installed, name), inFolder(installed, name, folder)];
  if (all.length === 0) return `\`${name}\` is not a dependency here, neither directly nor through another package.`;
  if (copies.length === 0)
    return `\`${name}\` is listed in ${all.flatMap((it) => it.usedBy).join(', ')}, and not in \`${folder}\`.`;
  const ahead = copies.find((it) => it.usedBy.length > 0 && isPast(it, target) && it.version !== version);
  return ahead && !copies.every((it) => isPast(it, target))
    ? `\`${name}\` is at ${ahead.version} in ${ahead.usedBy.join(', ')}, which ${version} would take back. Name a later version, or one folder.`
    : null;
}

function alreadyThere(targets: readonly PackageTarget[], installed: Copies, folder: string): Try {
  const facts = targets.map(
    ({ name }) => `\`${name}\` is already at ${versionsOf(inFolder(installed, name, folder)).join(' and ')}.`,
  );
  return { status: 'green', reason: `Nothing needs to move. ${facts.join(' ')}` };
}
