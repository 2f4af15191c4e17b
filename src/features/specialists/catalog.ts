import { readdir, readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import type { SkippedPage } from '../learning/recall-types.ts';
import { MAX_PAGE_BYTES, nameOf, parsePage } from './page.ts';
import type { Page, Profile, Specialist } from './types.ts';

const BUILT_IN_FOLDER = new URL('built-in/', import.meta.url);
const REPOSITORY_PAGE = /^\.github\/agent\/specialists\/(?!readme\.md$)[^/]+\.md$/i;
const MAX_REPOSITORY_PAGES = 50;

export interface RepositoryPages {
  readonly pages: readonly Page[];
  readonly skipped: readonly SkippedPage[];
}

export interface CatalogEntry extends Pick<Profile, 'page' | 'origin' | 'status'> {
  /** Null for a file whose status nobody has changed. */
  readonly stored: Specialist | null;
}

/** Pass the default branch's files, which only maintainers can change. */
export async function readRepositoryPages(files: TreeFiles): Promise<RepositoryPages> {
  const pages: Page[] = [];
  const skipped: SkippedPage[] = [];
  const found = files.entries.filter(({ path }) => REPOSITORY_PAGE.test(path));
  for (const { path, size } of found.slice(0, MAX_REPOSITORY_PAGES)) {
    const name = nameOf(posix.parse(path).name);
    const isNamed = name !== '' && pages.every((page) => page.name !== name);
    const bytes = size <= MAX_PAGE_BYTES ? await files.read(path) : null;
    const result = bytes && parsePage(name, bytes);
    if (!result) skipped.push({ path, fault: `it is larger than ${MAX_PAGE_BYTES / 1024} KB` });
    else if (!result.ok) skipped.push({ path, fault: result.error });
    else if (!isNamed) skipped.push({ path, fault: 'it needs a unique file name with a letter or a digit' });
    else pages.push(result.page);
  }
  const surplus = found[MAX_REPOSITORY_PAGES];
  if (surplus) skipped.push({ path: surplus.path, fault: `only the first ${MAX_REPOSITORY_PAGES} pages are read` });
  return { pages, skipped };
}

export async function readBuiltInPages(): Promise<Page[]> {
  const read = async (file: string): Promise<Page> => {
    const result = parsePage(posix.parse(file).name, await readFile(new URL(file, BUILT_IN_FOLDER)));
    if (!result.ok) throw new Error(`The built-in specialist ${file} is damaged: ${result.error}`);
    return result.page;
  };
  return Promise.all((await readdir(BUILT_IN_FOLDER)).sort().map(read));
}

/** Lists a repository's own pages, then the grown ones, then the built-in ones. A page hides later ones of its name. */
export async function listSpecialists(
  repoPages: readonly Page[],
  stored: readonly Specialist[],
): Promise<CatalogEntry[]> {
  const entry = (page: Page, origin: CatalogEntry['origin']): CatalogEntry => {
    const found = stored.find(({ name }) => name === page.name);
    // A file with the name of a grown specialist does not inherit its status, unless a maintainer set that.
    const applies = found && (origin === 'grown' || found.page === null || found.decidedBy === 'writer');
    return applies
      ? { page, origin, status: found.status, stored: found }
      : { page, origin, status: 'active', stored: null };
  };
  const entries = [
    ...repoPages.map((page) => entry(page, 'repository')),
    ...stored.flatMap(({ page }) => (page ? [entry(page, 'grown')] : [])),
    ...(await readBuiltInPages()).map((page) => entry(page, 'built-in')),
  ];
  return entries.filter((each) => each === entries.find(({ page }) => page.name === each.page.name));
}
