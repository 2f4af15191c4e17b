import { posix } from 'node:path';
import { z } from 'zod';
import { AGENT_FILE_PATHS, type AgentFile } from '../../config/agent-file.ts';
import { resolveLinks } from '../../workspace/tree-files.ts';
import type { GitHubApp, Repository } from './api/app.ts';
import { apiErrorOf, orNull } from './api/errors.ts';

const OWNER_REPOSITORY = '.github';
const SETTINGS_FOLDER = posix.dirname(AGENT_FILE_PATHS[0]);
/** GitHub cuts a folder's listing here, so a full one does not show what is absent. */
const MAX_LISTED = 1000;
/** GitHub sends no content for a file over 1 MB. This replaces it, so that it is rejected for its size. */
const OVERSIZED_PLACEHOLDER = '#'.repeat(1024 * 1024);

const listingSchema = z.array(z.object({ name: z.string(), path: z.string(), type: z.string(), sha: z.string() }));
type FolderEntry = z.infer<typeof listingSchema>[number];
const fileSchema = z.object({ content: z.string(), encoding: z.string() });

/** Reads the owner's `agent.yml` and then the repository's own, each from its default branch. */
export async function readAgentFiles(app: GitHubApp, repository: Repository): Promise<AgentFile[]> {
  const ownerRepository =
    repository.ref.repo === OWNER_REPOSITORY ? null : await app.sibling(repository, OWNER_REPOSITORY);
  const inherited =
    ownerRepository && (await readAgentFile(ownerRepository, `${ownerRepository.ref.owner}/${OWNER_REPOSITORY}: `));
  return [inherited, await readAgentFile(repository, '')].filter((file) => file !== null);
}

async function listFolder({ api, ref }: Repository, folder: string): Promise<FolderEntry[] | null> {
  try {
    const { data } = await api.repos.getContent({ ...ref, path: folder === '.' ? '' : folder });
    return listingSchema.safeParse(data).data ?? [];
  } catch (error) {
    if (/repository is empty/i.test(apiErrorOf(error)?.message ?? '')) return null;
    throw error;
  }
}

async function readAgentFile(repository: Repository, prefix: string): Promise<AgentFile | null> {
  const { api, ref } = repository;
  const listings = new Map<string, FolderEntry[] | null>();
  /**
   * Returns null if the path does not exist, and an empty list if it is not a folder. Only its parent's listing shows
   * that it does not exist, since GitHub also says "Not Found" when it refuses a token.
   */
  const list = async (folder: string): Promise<FolderEntry[] | null> => {
    if (!listings.has(folder)) {
      if (folder === '.' || (await entryAt(folder))) listings.set(folder, await listFolder(repository, folder));
      else if ((await list(posix.dirname(folder)))?.length === MAX_LISTED)
        listings.set(folder, await orNull(listFolder(repository, folder), 404));
    }
    return listings.get(folder) ?? null;
  };
  const entryAt = async (path: string): Promise<FolderEntry | undefined> =>
    (await list(posix.dirname(path)))?.find((entry) => entry.path === path);
  const linkText = async ({ sha }: FolderEntry): Promise<string> =>
    Buffer.from((await api.git.getBlob({ ...ref, file_sha: sha })).data.content, 'base64').toString();
  const follow = (path: string): Promise<string | null> =>
    resolveLinks(path, async (part) => {
      const entry = await entryAt(part);
      return entry?.type === 'symlink' ? linkText(entry) : null;
    });

  const folder = (await list(SETTINGS_FOLDER))?.length === 0 ? await follow(SETTINGS_FOLDER) : SETTINGS_FOLDER;
  const files = folder === null ? [] : ((await list(folder || '.')) ?? []);
  const [found] = AGENT_FILE_PATHS.flatMap((wanted) =>
    files.filter(({ name, type }) => type !== 'dir' && name.toLowerCase() === posix.basename(wanted)),
  );
  if (!found) return null;
  const name = `${prefix}${SETTINGS_FOLDER}/${found.name}`;
  const path = found.type === 'symlink' ? await follow(found.path) : found.path;
  // A dangling link is read as its own text, which is invalid, so that it does not look like having no settings.
  if (!path || (await entryAt(path))?.type !== 'file') return { name, text: await linkText(found) };
  const { content, encoding } = fileSchema.parse((await api.repos.getContent({ ...ref, path })).data);
  return { name, text: encoding === 'base64' ? Buffer.from(content, 'base64').toString() : OVERSIZED_PLACEHOLDER };
}
