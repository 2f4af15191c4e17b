// Reads the packages in the virtual environment.
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { type InstalledPackage, type PackageDocuments, readChangelog } from '../upgrades.ts';
import { admits, compareReleases } from '../version-range.ts';
import { ownScript, VENV } from './pip.ts';
import { clausesOf } from './poetry.ts';
import { isFromIndex, nameOf, normalName } from './requirements.ts';

const PACKAGES = `${VENV}/packages`;
const METADATA_FOLDER = /^([\w.]+)-(\d[\w.+!]*)(?:-py[\d.]+)?\.(?:dist|egg)-info$/;
const HISTORY_HEADING = /^(?:#{1,3} )?(?:change ?log|changes|(?:release )?history|release notes)[ \t]*$/im;
/** An awk program that finds, in the list of a package's files, the top-level module that has the most. */
const LARGEST_MODULE =
  '$1 ~ /^[A-Za-z0-9_]+([.]py)?$/ && !/__pycache__/ && ++count[$1] > most { most = count[$1]; name = $1 } END { print name }';

export interface Distribution extends Omit<InstalledPackage, 'usedBy'> {
  /** The folder that describes it. */
  readonly metadata: string;
}

/** By name. Whatever was installed from a folder is the repository's own code, and is left out. */
export async function distributions(session: Session): Promise<Map<string, Distribution>> {
  const list = `cd ${PACKAGES} && for it in *-info; do
  grep -qs dir_info "$it/direct_url.json" || echo "$it $(awk -F '[/,]' '${LARGEST_MODULE}' "$it/RECORD")"
done`;
  const lines = (await session.output(['sh', '-c', list]))?.split('\n') ?? [];
  const found = lines.flatMap((line) => {
    const [folder = '', module] = line.split(' ');
    const [, name, version] = METADATA_FOLDER.exec(folder) ?? [];
    const [metadata, location] = [`${PACKAGES}/${folder}`, module ? `${session.root}/${PACKAGES}/${module}` : ''];
    return name && version ? [{ name: normalName(name), version, location, metadata }] : [];
  });
  return new Map(found.map((it) => [it.name, it]));
}

/**
 * The requirements that now start above the installed version, and a constraint for each package that keeps it at that
 * start. Without one, pip would take the newest release, and the tests would not run on the version that was written.
 */
export function raisedRequirements(
  lines: readonly string[],
  installed: ReadonlyMap<string, Distribution>,
): { requirements: string[]; constraints: string[] } {
  const raised = lines.filter(isFromIndex).flatMap((line) => {
    const copy = installed.get(nameOf(line) ?? '');
    const range = /[<>=!~].*/.exec(line.split(';', 1)[0] ?? '')?.[0] ?? '';
    if (!copy || admits(range, copy.version)) return [];
    return clausesOf(range)
      .filter(([operator, bound]) => /^[>~=]=$/.test(operator) && compareReleases(bound, copy.version) > 0)
      .map(([, bound]) => ({ line, name: copy.name, bound }));
  });
  const highest = new Map(raised.sort((a, b) => compareReleases(a.bound, b.bound)).map((it) => [it.name, it]));
  return {
    requirements: [...new Set(raised.map(({ line }) => line))],
    constraints: [...highest.values()].map(
      ({ line, name, bound }) => name + exactly(bound) + line.replace(/^[^;]*/, ''),
    ),
  };
}

/** The range of the releases that start with these numbers, or of the one release that has letters too. */
export function exactly(version: string): string {
  return /^[\d.]+$/.test(version) ? `==${version}.*` : `==${version}`;
}

/** Few wheels have a changelog. Some have one among their modules, and some at the end of their description. */
export async function documents(session: Session, { name, location }: InstalledPackage): Promise<PackageDocuments> {
  const metadata = (await distributions(session)).get(name)?.metadata ?? '';
  const changelog = (await readChangelog(session, metadata)) ?? (await readChangelog(session, location));
  const description = (await session.read(`${metadata}/METADATA`)) ?? '';
  const history = description.search(HISTORY_HEADING);
  const declarations = await session.printed(`${await ownScript('package_files.py')} declarations ${quote(metadata)}`);
  return {
    changelog: changelog ?? (history < 0 ? null : description.slice(history)),
    declarations: declarations || null,
  };
}

export async function breakLoading(session: Session, copies: readonly InstalledPackage[]): Promise<boolean> {
  const installed = await distributions(session);
  const folders = copies.map(({ name }) => quote(installed.get(name)?.metadata ?? '')).join(' ');
  return (await session.step(`${await ownScript('package_files.py')} break ${folders}`)).ok;
}
