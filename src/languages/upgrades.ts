// What the toolchains' upgraders share.
import type { Session } from './session.ts';
import type { UpgraderWith } from './upgrader.ts';

export type { FolderUpgrader, InstalledPackage, PackageDocuments, PackageTarget } from './upgrader.ts';
export type Upgrader = UpgraderWith<Session>;

const MAX_CHANGELOG_BYTES = 1_000_000;
/** The preferred name comes first. */
const CHANGELOG_NAMES = [
  'changelog',
  'changes',
  'history',
  'release-?_?notes',
  'releases',
  'news',
  'migration(?:[-_]guide)?',
  'upgrading',
].map((name) => new RegExp(`^${name}(?:\\.(?:md|markdown|rst|txt|adoc))?$`, 'i'));

/** The changelog at the top of an installed package's folder, or its start if it is very long. */
export async function readChangelog(session: Session, folder: string): Promise<string | null> {
  const files = (await session.output(['ls', '-A', '--', folder]))?.split('\n') ?? [];
  const [name] = CHANGELOG_NAMES.flatMap((pattern) => files.filter((file) => pattern.test(file)));
  return name ? session.output(['head', '-c', `${MAX_CHANGELOG_BYTES}`, '--', `${folder}/${name}`]) : null;
}
