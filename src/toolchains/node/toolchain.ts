import type { TreeFiles } from '../../domain/files.ts';
import { exitCodeSuite } from '../exit-code-suite.ts';
import { conventionalNaming } from '../naming.ts';
import type { Commands, Suite, Toolchain } from '../toolchain.ts';
import { findAnalysers } from './analysers.ts';
import { dependencyChanges, harnessChanges } from './changes.ts';
import { environmentKey, installWithNpm, isPlainInstall, SCRIPTS_OFF } from './install.ts';
import { EMPTY_MANIFEST, type Manifest, readManifest } from './manifest.ts';
import { planTests, type Step } from './plan.ts';
import { installRecorder } from './recorder/recorder.ts';
import { PlannedSuite } from './suite.ts';

const NPM_TEST = 'npm test';
/** What `npm init` writes, and other scripts that only print or exit. */
const PLACEHOLDER = /^(?:echo\b[^&;|]*(?:(?:&&|;) *exit \d)?|exit \d|true|:|)$/;

const naming = conventionalNaming(/\.(?:[cm]?[jt]s|[jt]sx|coffee)$/i);

/** A repository with a `package.json` in its root, or one whose test command is a runner of Node's. */
export async function detectNode(files: TreeFiles, given: Commands): Promise<Toolchain | null> {
  const { test } = given;
  const manifest = await readManifest(files);
  const hasManifest = files.entries.some(({ path }) => path === 'package.json');
  const command = test ?? (hasManifest && !lacksTests(manifest) ? NPM_TEST : null);
  const steps = command === null ? null : planTests(command, manifest?.scripts ?? new Map());
  if (!hasManifest && !steps) return null;

  const names = test !== null && !steps ? conventionalNaming() : naming;
  const runners = new Set(steps?.flatMap((step) => (step.kind === 'tests' ? [step.invocation.runner.name] : [])));
  return {
    ...names,
    description: `Node (${['npm', ...runners].join(', ')})`,
    suite: command === null ? null : suiteOf(command, steps, files),
    analysers: await findAnalysers(files, manifest ?? EMPTY_MANIFEST, given),
    installRecorder,
    dependencyFolders: ['node_modules'],
    programFolders: ['node_modules/.bin'],
    scriptsOff: SCRIPTS_OFF,
    install: installWithNpm,
    environmentKey,
    isPlainInstall,
    harnessChanges: (before, after, commands) => harnessChanges(before, after, [NPM_TEST, ...commands], names),
    dependencyChanges,
  };
}

/** A broken manifest is left to npm, whose error names the place. */
function lacksTests(manifest: Manifest | null): boolean {
  return manifest !== null && PLACEHOLDER.test(manifest.scripts.get('test')?.trim() ?? '');
}

function suiteOf(command: string, steps: readonly Step[] | null, files: TreeFiles): Suite {
  if (!steps) return exitCodeSuite(command);
  const testFiles = files.entries.map(({ path }) => path).filter(naming.isRunnableTest);
  return new PlannedSuite({ command, steps, testFiles });
}
