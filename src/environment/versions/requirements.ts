import { posix } from 'node:path';
import { type Requirement, runtimeNameSchema } from '../../core/task/runtimes.ts';
import type { Settings } from '../../core/task/settings.ts';
import type { TreeFiles } from '../../lib/files.ts';
import { MANIFESTS } from './manifests.ts';
import { type Reader, type Statement, states } from './statement.ts';
import { VERSION_FILES } from './version-files.ts';

const MAX_FILE_BYTES = 1024 * 1024;
const READERS = Object.entries({ ...VERSION_FILES, ...MANIFESTS });

/** Reads the versions that the settings name, and those in the files of the root and of each project's folder. */
export async function readRequirements(files: TreeFiles, { runtimes, projects }: Settings): Promise<Requirement[]> {
  const folders = ['.', ...projects.map(({ path }) => path)];
  const readers = new Map(folders.flatMap((folder) => READERS.map(([name, read]) => [posix.join(folder, name), read])));
  const requirements = runtimeNameSchema.options
    .flatMap((runtime) => states('setting', runtime, runtimes[runtime]))
    .map((statement) => ({ ...statement, file: '.github/agent.yml' }));
  const wanted = files.entries.filter(({ path, size }) => readers.has(path) && size <= MAX_FILE_BYTES);
  for await (const { file, bytes } of files.readMany(wanted)) {
    const statements = statementsIn(new TextDecoder().decode(bytes).replaceAll(/\r\n?/g, '\n'), readers.get(file.path));
    requirements.push(...statements.map((statement) => ({ ...statement, file: file.path })));
  }
  return requirements;
}

/** A malformed manifest is left to its own tool, which reports the error when it installs. */
function statementsIn(text: string, read: Reader | undefined): Statement[] {
  try {
    return read?.(text) ?? [];
  } catch {
    return [];
  }
}
