import type { TreeFiles } from '../../lib/files.ts';
import { conventionalNaming } from '../naming.ts';
import type { Commands, Toolchain } from '../toolchain.ts';
import { findAnalysers } from './analysers.ts';
import { dependencyChanges, harnessChanges } from './changes.ts';
import { findSuite, hasTests, naming } from './find-suite.ts';
import { environmentKey, isPlainInstall } from './install.ts';
import { findManager, managerFolder } from './managers.ts';
import { EMPTY_MANIFEST, readManifest } from './manifest.ts';
import { Packages } from './packages.ts';
import { planTests } from './plan.ts';
import { installRecorder } from './recorder/recorder.ts';

/** A repository with a `package.json` in its root, or one whose test command is a runner of Node's. */
export async function detectNode(
  files: TreeFiles,
  given: Commands & { readonly build?: string | null },
): Promise<Toolchain | null> {
  const { test } = given;
  const parsed = await readManifest(files);
  const manifest = parsed ?? EMPTY_MANIFEST;
  const hasManifest = files.entries.some(({ path }) => path === 'package.json');
  const manager = await findManager(files, manifest);
  const ownTest = `${manager.name} test`;
  // A broken manifest is left to the package manager, whose error names the place.
  const command = test ?? (hasManifest && (!parsed || hasTests(manifest)) ? ownTest : null);
  const steps = command === null ? null : planTests(command, manifest.scripts);
  if (!hasManifest && !steps) return null;

  const names = test !== null && !steps ? conventionalNaming() : naming;
  const facts = { files, manifest, manager: manager.name, command };
  const tests = await findSuite({ ...facts, isBuilt: Boolean(given.build) });
  const packages = new Packages(manager);
  return {
    ...names,
    description: `Node (${[manager.name, ...(tests?.runners ?? [])].join(', ')})`,
    suite: tests?.suite ?? null,
    analysers: await findAnalysers(files, manifest, given),
    installRecorder,
    dependencyFolders: ['node_modules'],
    programFolders: ['node_modules/.bin', ...(manager.release ? [`~/${managerFolder(manager.release)}/bin`] : [])],
    provide: (session) => packages.provide(session),
    install: (session, options) => packages.install(session, options),
    add: (session, names) => packages.add(session, names),
    addTo: (session, names, folder) => packages.add(session, names, folder),
    environmentKey,
    isPlainInstall,
    harnessChanges: (before, after, commands) =>
      harnessChanges(before, after, [ownTest, ...(tests?.commands ?? []), ...commands], names),
    dependencyChanges,
  };
}
