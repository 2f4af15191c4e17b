// Reads and alters the packages that are installed in a checkout.
import { z } from 'zod';
import type { Session } from '../session.ts';
import { parseJson } from '../test-run.ts';
import { type InstalledPackage, type PackageDocuments, readChangelog } from '../upgrades.ts';
import { copyScripts } from './preload.ts';

const MAX_DECLARATION_BYTES = 1_000_000;
const DOC_COMMENT = /^[ \t]*\/\*[\s\S]{0,20000}?\*\/[ \t]*\r?\n/gm;
const FILES_OF_PACKAGE = 'find . -name node_modules -prune -o -type f';
/** A file that is removed first is not written through a hard link into the package manager's store. */
const BREAK_FILES = `for file; do rm "$file" && echo 'throw new Error("This package was made to fail.");' >"$file" || exit; done`;

const copiesSchema = z.array(
  z.object({ name: z.string(), version: z.string(), location: z.string(), usedBy: z.array(z.string()) }),
);

export function listInstalled(session: Session, members: readonly string[]): Promise<InstalledPackage[] | null> {
  return session.withScratchFolder(async (folder) => {
    await copyScripts(session, 'graph', ['list.cjs'], folder);
    return parseJson(copiesSchema, (await session.output(['node', `${folder}/list.cjs`, ...members])) ?? '');
  });
}

/** The declarations leave out their comments, which would make up most of the difference between two versions. */
export async function documentsOf(session: Session, { location }: InstalledPackage): Promise<PackageDocuments> {
  const script = `cd "$1" && ${FILES_OF_PACKAGE} -name '*.d.ts' -print0 | LC_ALL=C sort -z | xargs -0r tail -v -n +1 | head -c $2`;
  const declarations = await session.output(['sh', '-c', script, 'sh', location, `${MAX_DECLARATION_BYTES}`]);
  return {
    changelog: await readChangelog(session, location),
    declarations: declarations?.replace(DOC_COMMENT, '') || null,
  };
}

/** Declarations stay, so that a test counts only if it runs the package, and not if it is merely checked against it. */
export async function breakLoading(session: Session, copies: readonly InstalledPackage[]): Promise<boolean> {
  const find = `${FILES_OF_PACKAGE} \\( -name '*.js' -o -name '*.[cm]js' \\) -exec sh -c "$script" sh {} +`;
  const each = `script=$1; shift; for folder; do (cd "$folder" && ${find}) || exit; done`;
  return (await session.output(['sh', '-c', each, 'sh', BREAK_FILES, ...copies.map((it) => it.location)])) !== null;
}
