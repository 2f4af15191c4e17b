import { posix } from 'node:path';
import { z } from 'zod';
import { AGENT_FILE_PATHS, type AgentFile } from '../../config/agent-file.ts';
import type { GitHubApp, Repository } from '../api/app.ts';
import { orNull } from '../api/faults.ts';

const OWNER_REPOSITORY = '.github';
/** GitHub sends no content for a larger file. It is then refused for its size, like any that is too large. */
const OVERSIZED = '#'.repeat(1024 * 1024);

const listingSchema = z.array(z.object({ path: z.string(), type: z.string() }));
const fileSchema = z.object({ content: z.string(), encoding: z.string() });

/** The owner's file and then the repository's own, each from its default branch. */
export async function readAgentFiles(app: GitHubApp, repository: Repository): Promise<AgentFile[]> {
  const owners = repository.ref.repo === OWNER_REPOSITORY ? null : await app.sibling(repository, OWNER_REPOSITORY);
  const inherited = owners && (await readAgentFile(owners, `${owners.ref.owner}/${OWNER_REPOSITORY}: `));
  return [inherited, await readAgentFile(repository, '')].filter((file) => file !== null);
}

async function readAgentFile({ api, ref }: Repository, prefix: string): Promise<AgentFile | null> {
  const folder = await orNull(api.repos.getContent({ ...ref, path: posix.dirname(AGENT_FILE_PATHS[0]) }), 404);
  const files = listingSchema.safeParse(folder?.data).data?.filter(({ type }) => type === 'file') ?? [];
  const [found] = AGENT_FILE_PATHS.flatMap((wanted) => files.filter(({ path }) => path.toLowerCase() === wanted));
  if (!found) return null;
  const { content, encoding } = fileSchema.parse((await api.repos.getContent({ ...ref, path: found.path })).data);
  return {
    name: prefix + found.path,
    text: encoding === 'base64' ? Buffer.from(content, 'base64').toString() : OVERSIZED,
  };
}
