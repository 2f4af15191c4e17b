// Compares what two checkouts have installed. It knows no ecosystem, so it goes by the numbers in a version.
import type { MovedPackage, Sample } from '../../../core/task/measurements/upgrade.ts';
import type { InstalledPackage } from '../../../languages/upgrades.ts';
import { shorten } from '../../../lib/text.ts';

const MAX_SAMPLE = 20;
const MAX_ITEM_CHARS = 200;
const MAX_VERSIONS = 10;
/** What follows the numbers of a version that comes before their release. */
const PRERELEASE = /^(?:-(?!jre|android|final|release|ga)|\.?(?:a|b|rc|dev|pre|m|cr)(?:lpha|eta)?\d*(?:$|\.))/i;

type Copies = readonly InstalledPackage[];

/** Negative if `one` is the earlier version. Missing numbers count as zero. */
export function compareVersions(one: string, other: string): number {
  const [a, b] = [partsOf(one), partsOf(other)];
  for (let i = 0; i < Math.max(a.numbers.length, b.numbers.length); i += 1) {
    const difference = (a.numbers[i] ?? 0) - (b.numbers[i] ?? 0);
    if (difference) return difference;
  }
  const byStage = Number(PRERELEASE.test(b.rest)) - Number(PRERELEASE.test(a.rest));
  return byStage || a.rest.localeCompare(b.rest, 'en', { numeric: true });
}

function partsOf(version: string): { numbers: number[]; rest: string } {
  const [, numbers = '', rest = ''] = /^([\d.]*\d)?([^+]*)/.exec(version) ?? [];
  return { numbers: numbers.split('.').map(Number), rest };
}

/** The distinct versions, the earliest first. */
export function versionsOf(copies: Copies): string[] {
  return [...new Set(copies.map(({ version }) => version))].sort(compareVersions).slice(0, MAX_VERSIONS);
}

export function copiesOf(installed: Copies, name: string): InstalledPackage[] {
  return installed.filter((copy) => copy.name === name);
}

/** The copies that manifests ask for, or all of them if none does. */
export function directOrAll(copies: Copies): Copies {
  const direct = copies.filter(({ usedBy }) => usedBy.length > 0);
  return direct.length > 0 ? direct : copies;
}

/** How a package moved forward between two checkouts. Null if it did not. */
export function movement(name: string, before: Copies, after: Copies): MovedPackage | null {
  const [old, current] = [directOrAll(copiesOf(before, name)), directOrAll(copiesOf(after, name))];
  const from = versionsOf(old.filter((copy) => !isWhollyIn(copy, current)));
  const isLater = (version: string): boolean => compareVersions(version, from[0] ?? version) > 0;
  const arrived = current.filter((copy) => !isWhollyIn(copy, old));
  // An old copy may also give way to a later one that was there already.
  const to = versionsOf(arrived).findLast(isLater) ?? versionsOf(current).find(isLater);
  if (to === undefined) return null;
  const usedBy = current.flatMap((copy) => (copy.version === to ? copy.usedBy : []));
  return { name, from, to, usedBy: [...new Set(usedBy)], older: olderThan(to, copiesOf(after, name)) };
}

/** Whether the others have this version too, for each folder that uses it. */
function isWhollyIn({ version, usedBy }: InstalledPackage, others: Copies): boolean {
  const same = others.filter((copy) => copy.version === version);
  return same.length > 0 && usedBy.every((folder) => same.some((copy) => copy.usedBy.includes(folder)));
}

export function olderThan(version: string, copies: Copies): string[] {
  return versionsOf(copies.filter((copy) => compareVersions(copy.version, version) < 0));
}

/** One line for each package whose versions differ, apart from those that are named. */
export function otherMoves(before: Copies, after: Copies, named: readonly string[]): string[] {
  const [old, current] = [Map.groupBy(before, ({ name }) => name), Map.groupBy(after, ({ name }) => name)];
  const isDirect = (name: string): number =>
    Number(current.get(name)?.some(({ usedBy }) => usedBy.length > 0) ?? false);
  const names = [...new Set([...old.keys(), ...current.keys()]).difference(new Set(named))];
  return names
    .sort((a, b) => isDirect(b) - isDirect(a) || a.localeCompare(b, 'en'))
    .flatMap((name) => {
      const [from, to] = [old, current].map((side) => versionsOf(side.get(name) ?? []).join(', '));
      if (from === to) return [];
      return from && to ? `${name} ${from} → ${to}` : `${name} ${from || to} (${to ? 'new' : 'removed'})`;
    });
}

export function sampleOf(items: readonly string[]): Sample {
  return { first: items.slice(0, MAX_SAMPLE).map((it) => shorten(it, MAX_ITEM_CHARS)), total: items.length };
}
