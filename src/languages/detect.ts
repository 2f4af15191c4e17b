import { posix } from 'node:path';
import { projectSchema, type Settings } from '../core/task/settings.ts';
import type { TreeFiles } from '../lib/files.ts';
import { filesIn } from './folders.ts';
import { genericToolchain } from './generic.ts';
import { detectGo } from './go/toolchain.ts';
import { detectJava } from './java/toolchain.ts';
import { detectNode } from './node/toolchain.ts';
import { overlay } from './overlay.ts';
import type { Project } from './project.ts';
import { joinProjects, type Member } from './projects.ts';
import { detectPython } from './python/toolchain.ts';
import { detectRust } from './rust/toolchain.ts';
import { fromRoot, type ServiceGroup, serving } from './services.ts';
import type { Ecosystem, Toolchain } from './toolchain.ts';

/** In order of precedence. Python is last, since repositories of every kind have scripts in it. */
const ECOSYSTEMS: readonly Ecosystem[] = [detectNode, detectGo, detectRust, detectJava, detectPython];

/** Works out how a tree is installed and tested. It runs nothing. */
export async function detectProject(files: TreeFiles, settings: Settings): Promise<Project> {
  if (settings.projects.length === 0) return detectOne(files, settings);
  const { path: root, ...unset } = projectSchema.parse({ path: '.' });
  const hasRoot = (settings.setup ?? settings.test) !== null && !settings.projects.some(({ path }) => path === root);
  const members = hasRoot ? [{ folder: root, project: await detectOne(files, settings) }] : [];
  for (const { path, ...own } of settings.projects) {
    const shared = settings.services.map((service) => fromRoot(service, path));
    const services = [...shared, ...own.services];
    members.push({ folder: path, project: await detectOne(filesIn(files, path), { ...settings, ...own, services }) });
  }
  const bare = { ...settings, ...unset };
  const joined = joinProjects(members, overlay(genericToolchain(bare), bare));
  return { ...joined, serve: serving(serviceGroups(members, settings)) };
}

/** The whole repository's services start once, and may come from any project's install. */
function serviceGroups(members: readonly Member[], { services, projects }: Settings): ServiceGroup[] {
  const own = members.map(({ folder, project: { programFolders = [] } }) => ({
    folder,
    programFolders,
    services: projects.find(({ path }) => path === folder)?.services ?? [],
  }));
  const programFolders = own.flatMap((it) =>
    it.programFolders.map((path) => (/^[/~]/.test(path) ? path : posix.join(it.folder, path))),
  );
  return [{ folder: '.', programFolders, services }, ...own];
}

/** The first ecosystem that finds tests, or can read the given test command. Failing that, the first that fits. */
async function detectOne(files: TreeFiles, settings: Settings): Promise<Project> {
  let first: Toolchain | null = null;
  for (const detect of ECOSYSTEMS) {
    const toolchain = await detect(files, settings);
    const hasTests = settings.test === null ? toolchain?.suite : toolchain?.suite?.level === 'test';
    if (toolchain && hasTests) return overlay(toolchain, settings);
    first ??= toolchain;
  }
  return overlay(first ?? genericToolchain(settings), settings);
}
