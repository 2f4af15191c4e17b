import type { RuntimeName } from '../../core/task/runtimes.ts';
import type { Settings } from '../../core/task/settings.ts';
import type { TreeFiles } from '../../lib/files.ts';
import type { Commands, Toolchain, Tooling } from '../language.ts';
import { conventionalNaming } from '../naming.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { findAnalysers } from './analysers.ts';
import { findBuild } from './build.ts';
import { dependencyChanges, harnessChanges, installRules } from './changes.ts';
import { detectDeno } from './deno.ts';
import { findSuite, hasTests, naming, otherTestScript } from './find-suite.ts';
import { host } from './host.ts';
import { environmentKey, isPlainInstall, Packages, SCRIPTS_OFF } from './install.ts';
import { findManager, managerFolder } from './managers.ts';
import { EMPTY_MANIFEST, INSTALL_SCRIPTS, type Manifest, reachableScripts, readManifest } from './manifest.ts';
import { planTests } from './plan.ts';
import { copyScripts, installPreload } from './preload.ts';
import { add, upgraderFor } from './upgrader.ts';
import { findPackages, type Package } from './workspaces.ts';

export const tooling: Tooling = {
  detect: async (files, settings) => (await detectDeno(files, settings)) ?? detectNode(files, settings),
  host,
  scriptsOff: SCRIPTS_OFF,
  installRules,
};

type NodeSettings = Commands & Partial<Pick<Settings, 'build' | 'test_one'>>;

const RECORDER_FILES = ['preload.cjs', 'values.cjs'];

/** Detects a repository with a `package.json` in its root, or one whose test command is a runner of Node's. */
async function detectNode(files: TreeFiles, settings: NodeSettings): Promise<Toolchain | null> {
  const { test } = settings;
  const parsed = await readManifest(files);
  const manifest = parsed ?? EMPTY_MANIFEST;
  const hasManifest = files.entries.some(({ path }) => path === 'package.json');
  const manager = await findManager(files, manifest);
  const defaultCommand = testScriptCall(manager.name);
  const workspace = { manager: manager.name, packages: await findPackages(files, manifest) };
  // A broken manifest is left to the package manager, which reports the error.
  const command =
    test ??
    (hasManifest && (!parsed || hasTests(manifest)) ? defaultCommand : likelyCommand(files, manifest, workspace));
  const steps = command === null ? null : planTests(command, manifest.scripts);
  if (!hasManifest && !steps) return null;

  const names = test !== null && !steps ? conventionalNaming() : naming;
  const facts = { ...workspace, files, manifest, command };
  const tests = await findSuite({ ...facts, isBuilt: Boolean(settings.build), mayWatch: mayWatch(settings) });
  const packages = new Packages(manager);
  return {
    ...names,
    description: `Node (${[manager.name, ...(tests?.runners ?? [])].join(', ')})`,
    runtimes: runtimesOf(manager.name, tests?.commands ?? [], manifest),
    suite: tests?.suite ?? null,
    workspaces: tests?.workspaces,
    build: findBuild({ ...workspace, root: { folder: '.', manifest }, built: tests?.built ?? [] }),
    analysers: await findAnalysers(files, manifest, manager.name, settings),
    installRecorder,
    dependencyFolders: ['node_modules'],
    programFolders: ['node_modules/.bin', ...(manager.release ? [`~/${managerFolder(manager.release)}/bin`] : [])],
    provide: (session) => packages.provide(session),
    install: (session, options) => packages.install(session, options),
    add: (session, names) => add(session, packages, names),
    addTo: (session, names, folder) => add(session, packages, names, folder),
    upgrader: upgraderFor(packages, ['.', ...workspace.packages.map(({ folder }) => folder)]),
    environmentKey,
    isPlainInstall,
    harnessChanges: (before, after, commands) =>
      harnessChanges(before, after, [defaultCommand, ...(tests?.commands ?? []), ...commands], names),
    dependencyChanges,
  };
}

/** A command from the settings may be another language's, and `test_one` already says how to choose files. */
function mayWatch({ test, test_one: one }: NodeSettings): boolean {
  return !one && (test === null || /^(?:node|npm|npx|pnpm|yarn|bun) /.test(test));
}

/** To bun, `test` alone is its own runner. */
function testScriptCall(manager: string): string {
  return manager === 'bun' ? 'bun run test' : `${manager} test`;
}

/** The test command of a root without a `test` script. Null if it has none, or if its packages have the tests. */
function likelyCommand(
  files: TreeFiles,
  manifest: Manifest,
  { manager, packages }: { readonly manager: string; readonly packages: readonly Package[] },
): string | null {
  if (packages.some((it) => hasTests(it.manifest))) return null;
  const script = otherTestScript(manifest);
  if (script !== null) return `${manager} run ${quote(script)}`;
  return manager === 'bun' && files.entries.some(({ path }) => naming.isRunnableTest(path)) ? 'bun test' : null;
}

export async function installRecorder(session: Session, folder: string, log: string): Promise<void> {
  await copyScripts(session, 'recorder', RECORDER_FILES, folder);
  await installPreload(session, folder, `export REDGREEN_ROOT=${quote(session.root)} REDGREEN_THROWS=${quote(log)}`);
}

/** The other runtimes that the package manager is, or that the install, the build or the tests call. */
function runtimesOf(manager: string, commands: readonly string[], { scripts }: Manifest): RuntimeName[] {
  const starts = [...commands, ...['build', ...INSTALL_SCRIPTS].map((name) => `npm run ${name}`)];
  const lines = [manager, ...commands, ...reachableScripts(starts, scripts).map((name) => scripts.get(name))];
  const programs = new Set(lines.flatMap((line) => line?.replaceAll('bunx', 'bun').split(/[\s&|;'"]+/) ?? []));
  return ['node', ...(['bun', 'deno'] as const).filter((name) => programs.has(name))];
}
