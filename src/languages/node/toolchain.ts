import { readFile } from 'node:fs/promises';
import type { TreeFiles } from '../../lib/files.ts';
import type { Commands, Toolchain, Tooling } from '../language.ts';
import { conventionalNaming } from '../naming.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { findAnalysers } from './analysers.ts';
import { findBuild } from './build.ts';
import { dependencyChanges, harnessChanges, installRules } from './changes.ts';
import { findSuite, hasTests, naming } from './find-suite.ts';
import { host } from './host.ts';
import { environmentKey, isPlainInstall, Packages, SCRIPTS_OFF } from './install.ts';
import { findManager, managerFolder } from './managers.ts';
import { EMPTY_MANIFEST, readManifest } from './manifest.ts';
import { planTests } from './plan.ts';
import { findPackages } from './workspaces.ts';

export const tooling: Tooling = {
  detect: detectNode,
  host,
  scriptsOff: SCRIPTS_OFF,
  installRules,
};

const RECORDER_FILES = ['preload.cjs', 'values.cjs'];

/** Detects a repository with a `package.json` in its root, or one whose test command is a runner of Node's. */
async function detectNode(
  files: TreeFiles,
  settings: Commands & { readonly build?: string | null },
): Promise<Toolchain | null> {
  const { test } = settings;
  const parsed = await readManifest(files);
  const manifest = parsed ?? EMPTY_MANIFEST;
  const hasManifest = files.entries.some(({ path }) => path === 'package.json');
  const manager = await findManager(files, manifest);
  const defaultCommand = `${manager.name} test`;
  // A broken manifest is left to the package manager, which reports the error.
  const command = test ?? (hasManifest && (!parsed || hasTests(manifest)) ? defaultCommand : null);
  const steps = command === null ? null : planTests(command, manifest.scripts);
  if (!hasManifest && !steps) return null;

  const names = test !== null && !steps ? conventionalNaming() : naming;
  const workspace = { manager: manager.name, packages: await findPackages(files, manifest) };
  const facts = { ...workspace, files, manifest, command };
  const tests = await findSuite({ ...facts, isBuilt: Boolean(settings.build) });
  const packages = new Packages(manager);
  return {
    ...names,
    description: `Node (${[manager.name, ...(tests?.runners ?? [])].join(', ')})`,
    runtimes: ['node'],
    suite: tests?.suite ?? null,
    build: findBuild({ ...workspace, root: { folder: '.', manifest }, built: tests?.built ?? [] }),
    analysers: await findAnalysers(files, manifest, manager.name, settings),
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
      harnessChanges(before, after, [defaultCommand, ...(tests?.commands ?? []), ...commands], names),
    dependencyChanges,
  };
}

/**
 * Puts a `node` in front of the real one, which preloads the recorder. Setting NODE_OPTIONS would not do: many test
 * scripts set it themselves.
 */
export async function installRecorder(session: Session, folder: string, log: string): Promise<void> {
  for (const name of RECORDER_FILES)
    await session.write(`${folder}/${name}`, await readFile(new URL(`recorder/${name}`, import.meta.url)));
  const [shim, real] = [`${folder}/node`, `${folder}/real-node`];
  const script = [
    '#!/bin/sh',
    `export REDGREEN_ROOT=${quote(session.root)} REDGREEN_THROWS=${quote(log)}`,
    `export NODE_OPTIONS="$NODE_OPTIONS "${quote(`--require ${JSON.stringify(`${folder}/preload.cjs`)}`)}`,
    `exec ${quote(real)} "$@"`,
  ];
  await session.write(shim, Buffer.from(`${script.join('\n')}\n`));
  await session.execute(`ln -s "$(command -v node)" ${quote(real)} && chmod +x ${quote(shim)}`);
}
