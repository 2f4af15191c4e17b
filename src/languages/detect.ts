import { posix } from 'node:path';
import type { RuntimeName } from '../core/task/runtimes.ts';
import { projectSchema, type Settings } from '../core/task/settings.ts';
import type { TreeFiles } from '../lib/files.ts';
import { asWritten } from './analysis.ts';
import { filesIn } from './folders.ts';
import { loadToolings } from './index.ts';
import { withoutWrappers } from './java/wrappers.ts';
import type { Commands, InstallRules, Toolchain } from './language.ts';
import { joinProjects, type Member } from './monorepo.ts';
import { conventionalNaming } from './naming.ts';
import { overlay } from './overlay.ts';
import type { Project, Workspace } from './project.ts';
import { runFromRoot, type ServiceGroup, serving } from './services.ts';
import { exitCodeSuite } from './suites.ts';
import { hashOf } from './trees.ts';

/**
 * Repositories of every kind have assets or scripts for these. They give way to a later language that has more
 * than `LEAD_TO_TAKE_OVER` times as much test code. One that gives only an exit code has no such lead.
 */
const OFTEN_SECONDARY: readonly RuntimeName[] = ['node', 'bun', 'python'];
const LEAD_TO_TAKE_OVER = 2;
const JOINING_MANIFEST =
  /(?:^|\/)(?:go\.(?:work|mod)|package\.json|deno\.jsonc?|pnpm-workspace\.yaml|(?:pyproject|Cargo)\.toml|pom\.xml|settings\.gradle(?:\.kts)?)$/;

/** Works out how a tree is installed and tested. It runs nothing. */
export async function detectProject(files: TreeFiles, settings: Settings): Promise<Project> {
  if (settings.projects.length === 0) return detectOne(files, settings);
  const { path: root, ...defaults } = projectSchema.parse({ path: '.' });
  const hasRoot = (settings.setup ?? settings.test) !== null && !settings.projects.some(({ path }) => path === root);
  const members = hasRoot ? [{ folder: root, project: await detectOne(files, settings) }] : [];
  for (const { path, ...overrides } of settings.projects) {
    const rootServices = (settings.services ?? []).map((service) => runFromRoot(service, path));
    const services = [...rootServices, ...overrides.services];
    members.push({
      folder: path,
      project: await detectOne(filesIn(files, path), { ...settings, ...overrides, services }),
    });
  }
  const settingsWithoutCommands = { ...settings, ...defaults };
  const joined = joinProjects(members, overlay(genericToolchain(settingsWithoutCommands), settingsWithoutCommands));
  const serve = serving(serviceGroups(members, settings));
  return { ...joined, env: settings.env, serve, workspaces: workspacesOf(files, members, settings) };
}

/**
 * Each project is installed by itself, so its files can reach another only by a path. Undefined where a setting may hold
 * such a path, or a manifest above a project may let it reach another by name.
 */
function workspacesOf(files: TreeFiles, members: readonly Member[], settings: Settings): Workspace[] | undefined {
  const { setup, before_test, build, test, test_one, env, services } = settings;
  const projects = settings.projects.map(({ path: _, ...commands }) => commands);
  const text = JSON.stringify([setup, before_test, build, test, test_one, env, services, projects]);
  const mayCross =
    /(?<!\.)\.\.(?!\.)/.test(text) ||
    members.some(({ folder }) => folder !== '.' && text.includes(posix.basename(folder)));
  const isAboveProject = (path: string): boolean =>
    members.some(
      ({ folder }) => folder !== posix.dirname(path) && !posix.relative(posix.dirname(path), folder).startsWith('..'),
    );
  if (mayCross || files.entries.some(({ path }) => JOINING_MANIFEST.test(path) && isAboveProject(path)))
    return undefined;
  return members.map(({ folder, project }) => ({ folder, names: [], hasTests: project.testCommand !== null }));
}

/** Repository-wide services start once, at the root, with every project's program folders on their path. */
function serviceGroups(members: readonly Member[], { services, projects }: Settings): ServiceGroup[] {
  const projectGroups = members.map(({ folder, project: { programFolders = [] } }) => ({
    folder,
    programFolders,
    services: projects.find(({ path }) => path === folder)?.services ?? [],
  }));
  const programFolders = projectGroups.flatMap((it) =>
    it.programFolders.map((path) => (/^[/~]/.test(path) ? path : posix.join(it.folder, path))),
  );
  return [{ folder: '.', programFolders, services: services ?? [] }, ...projectGroups];
}

/** Picks the first language that finds tests or can read the test command, or else the first that matches. */
async function detectOne(files: TreeFiles, written: Settings): Promise<Project> {
  const settings = withoutWrappers(written);
  const toolings = await loadToolings();
  // A `setup` command may start the package manager of any language, whichever was detected.
  const scriptsOff = Object.fromEntries(toolings.flatMap((tooling) => Object.entries(tooling.scriptsOff)));
  let first: Toolchain | null = null;
  let tested: { toolchain: Toolchain; bytesToBeat: number } | null = null;
  for (const { detect, installRules } of toolings) {
    const toolchain = await detect(files, settings);
    first ??= toolchain;
    if (!toolchain?.suite || (settings.test !== null && toolchain.suite.level !== 'test')) continue;
    const bytes = testBytes(files, toolchain, installRules);
    if (tested && bytes <= tested.bytesToBeat) continue;
    tested = { toolchain, bytesToBeat: toolchain.suite.level === 'test' ? LEAD_TO_TAKE_OVER * bytes : bytes };
    if (settings.test !== null || !toolchain.runtimes.some((name) => OFTEN_SECONDARY.includes(name))) break;
  }
  return overlay(tested?.toolchain ?? first ?? genericToolchain(settings), settings, scriptsOff);
}

/** Python is detected by its tests alone. Without a manifest in the root, they count for nothing here. */
function testBytes({ entries }: TreeFiles, toolchain: Toolchain, { dependencyFiles }: InstallRules): number {
  const hasManifest = entries.some(({ path }) => !path.includes('/') && dependencyFiles.test(path));
  if (toolchain.runtimes.includes('python') && !hasManifest) return 0;
  return entries.reduce((sum, { path, size }) => sum + (toolchain.isRunnableTest(path) ? size : 0), 0);
}

/** A repository in no known language has only the commands in its settings. */
function genericToolchain({ test, lint, typecheck }: Commands): Toolchain {
  return {
    ...conventionalNaming(),
    description: test === null ? 'No known toolchain' : 'Custom test command',
    runtimes: [],
    suite: test === null ? null : exitCodeSuite(test),
    analysers: [lint, typecheck].filter((line) => line !== null).map(asWritten),
    dependencyFolders: [],
    programFolders: [],
    environmentKey: async () => hashOf('nothing installed'),
    install: async () => ({ ok: true }),
    isPlainInstall: () => false,
    harnessChanges: async () => [],
    dependencyChanges: async () => [],
  };
}
