// A repository that Deno alone installs and tests. Its tasks are followed as npm's scripts are.
import { isDeepStrictEqual } from 'node:util';
import type { TreeFiles } from '../../lib/files.ts';
import { asWritten } from '../analysis.ts';
import type { Commands, Toolchain } from '../language.ts';
import { quoted } from '../output.ts';
import type { DependencyChange, StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { hashFiles, hashOf } from '../trees.ts';
import { isDenoConfig, readDenoConfig } from './deno-config.ts';
import { denoUpgrader, withRegistries } from './deno-upgrader.ts';
import { findSuite, hasTests, naming } from './find-suite.ts';
import { EMPTY_MANIFEST, readManifest } from './manifest.ts';

/** Without a task, nothing says which permissions the tests need. The sandbox confines them. */
const DEFAULT_COMMAND = 'deno test --allow-all';
const TYPE_CHECK = 'deno test --no-run';
const HARNESS_KEYS = ['tasks', 'test', 'exclude', 'permissions', 'workspace'];
const INSTALL_INPUT = /(?:^|\/)(?:deno\.(?:jsonc?|lock)|package\.json|import_map\.json)$/;

/** Returns null without a `deno.json` in the root, and where that only serves to publish a package of Node's. */
export async function detectDeno(files: TreeFiles, settings: Commands): Promise<Toolchain | null> {
  const config = files.entries.find(({ path }) => !path.includes('/') && isDenoConfig(path));
  if (!config) return null;
  const manifest = { ...EMPTY_MANIFEST, scripts: new Map(Object.entries((await readDenoConfig(files)).tasks)) };
  const node = await readManifest(files);
  if (node && (hasTests(node) || !(hasTests(manifest) || isLocked(files)))) return null;

  const withoutTask = files.entries.some(({ path }) => naming.isRunnableTest(path)) ? DEFAULT_COMMAND : null;
  const command = settings.test ?? (hasTests(manifest) ? 'deno task test' : withoutTask);
  const facts = { files, manifest, command, manager: 'deno', packages: [], isBuilt: true, mayWatch: false };
  return {
    ...naming,
    description: 'Deno',
    runtimes: ['deno'],
    suite: (await findSuite(facts))?.suite ?? null,
    build: { ...asWritten(TYPE_CHECK), isBuild: true },
    analysers: [settings.lint, settings.typecheck].filter((line) => line !== null).map(asWritten),
    generatedFiles: isLocked(files) ? [] : ['deno.lock'],
    dependencyFolders: [],
    programFolders: [],
    install,
    upgrader: denoUpgrader,
    environmentKey,
    isPlainInstall: (line) => line === 'deno install',
    async harnessChanges(before: TreeFiles, after: TreeFiles): Promise<string[]> {
      const [old, current] = [await readDenoConfig(before), await readDenoConfig(after)];
      return HARNESS_KEYS.filter((key) => !isDeepStrictEqual(old[key], current[key])).map(
        (key) => `${config.path}: ${key}`,
      );
    },
    async dependencyChanges(before: TreeFiles, after: TreeFiles): Promise<DependencyChange[]> {
      const [old, current] = [await readDenoConfig(before), await readDenoConfig(after)];
      return Object.entries(current.imports)
        .filter(([name, specifier]) => old.imports[name] !== specifier)
        .map(([name, specifier]) => ({ path: config.path, text: `Maps ${quoted(name)} to ${quoted(specifier)}.` }));
    },
  };
}

/**
 * Fetches what the settings name, and then what the tests import, without running it. The second may fail on a broken
 * import, which the tests then report. The lockfile stays as it was.
 */
function install(session: Session): Promise<StepResult> {
  return session.withScratchFolder(async (folder) => {
    const lockfile = await session.read('deno.lock');
    const lock = lockfile === null ? '--no-lock' : `--lock=${folder}/deno.lock`;
    if (lockfile !== null) await session.write(`${folder}/deno.lock`, Buffer.from(lockfile));
    const deno = (line: string): Promise<StepResult> => withRegistries(session, `${line} ${quote(lock)}`);
    const installed = await deno('deno install');
    if (!installed.ok) return installed;
    const imported = await deno(`${TYPE_CHECK} --permit-no-files`);
    return imported.ok || imported.refusedHosts.length > 0 ? imported : installed;
  });
}

function isLocked(files: TreeFiles): boolean {
  return files.entries.some(({ path }) => path === 'deno.lock');
}

/** Without a lockfile, any source file may name a dependency. */
async function environmentKey(files: TreeFiles): Promise<string> {
  const hasLockfile = isLocked(files);
  return hashOf(
    'deno',
    hashFiles(files, (path) => !hasLockfile || INSTALL_INPUT.test(path)),
  );
}
