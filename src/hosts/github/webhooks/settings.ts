import { posix } from 'node:path';
import { z } from 'zod';
import { AGENT_FILE_PATHS, type AgentFile } from '../../../config/agent-file.ts';
import { resolveLinks } from '../../../workspace/links.ts';
import type { GitHubApp, Repository } from '../api/app.ts';
import { orNull } from '../api/faults.ts';

const OWNER_REPOSITORY = '.github';
const FOLDER = posix.dirname(AGENT_FILE_PATHS[0]);
/** GitHub sends no content for a larger file. It is then refused for its size, like any that is too large. */
const OVERSIZED = '#'.repeat(1024 * 1024);

const listingSchema = z.array(z.object({ name: z.string(), path: z.string(), type: z.string(), sha: z.string() }));
type Entry = z.infer<typeof listingSchema>[number];
const fileSchema = z.object({ content: z.string(), encoding: z.string() });

/** The owner's file and then the repository's own, each from its default branch. */
export async function readAgentFiles(app: GitHubApp, repository: Repository): Promise<AgentFile[]> {
  const owners = repository.ref.repo === OWNER_REPOSITORY ? null : await app.sibling(repository, OWNER_REPOSITORY);
  const inherited = owners && (await readAgentFile(owners, `${owners.ref.owner}/${OWNER_REPOSITORY}: `));
  return [inherited, await readAgentFile(repository, '')].filter((file) => file !== null);
}

async function readAgentFile({ api, ref }: Repository, prefix: string): Promise<AgentFile | null> {
  const listings = new Map<string, Entry[] | null>();
  /** Null where there is nothing, and empty for what is not a folder. */
  const list = async (folder: string): Promise<Entry[] | null> => {
    if (!listings.has(folder)) {
      const answer = await orNull(api.repos.getContent({ ...ref, path: folder === '.' ? '' : folder }), 404);
      listings.set(folder, answer && (listingSchema.safeParse(answer.data).data ?? []));
    }
    return listings.get(folder) ?? null;
  };
  const entryAt = async (path: string): Promise<Entry | undefined> =>
    (await list(posix.dirname(path)))?.find((entry) => entry.path === path);
  const linkText = async ({ sha }: Entry): Promise<string> =>
    Buffer.from((await api.git.getBlob({ ...ref, file_sha: sha })).data.content, 'base64').toString();
  const follow = (path: string): Promise<string | null> =>
    resolveLinks(path, async (part) => {
      const entry = await entryAt(part);
      return entry?.type === 'symlink' ? linkText(entry) : null;
    });

  const folder = (await list(FOLDER))?.length === 0 ? await follow(FOLDER) : FOLDER;
  const files = folder === null ? [] : ((await list(folder || '.')) ?? []);
  const [found] = AGENT_FILE_PATHS.flatMap((wanted) =>
    files.filter(({ name, type }) => type !== 'dir' && name.toLowerCase() === posix.basename(wanted)),
  );
  if (!found) return null;
  const name = `${prefix}${FOLDER}/${found.name}`;
  const path = found.type === 'symlink' ? await follow(found.path) : found.path;
  // A link that leads to no file is read as its own text, which is refused. It must not pass for having no settings.
  if (!path || (await entryAt(path))?.type !== 'file') return { name, text: await linkText(found) };
  const { content, encoding } = fileSchema.parse((await api.repos.getContent({ ...ref, path })).data);
  return { name, text: encoding === 'base64' ? Buffer.from(content, 'base64').toString() : OVERSIZED };
}
