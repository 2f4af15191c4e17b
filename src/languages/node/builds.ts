import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import { filesIn, typedIn } from '../folders.ts';
import { quote } from '../shell-line.ts';
import type { Manifest } from './manifest.ts';
import { reachableScripts } from './script-calls.ts';
import { dependsOn, type Package } from './workspaces.ts';

const MAX_READ_TESTS = 300;
const MAX_TEST_BYTES = 256 * 1024;
const BUILD_SCRIPTS = ['build', 'compile', 'prepare'];
const OUTPUT_PATH = /"(?:\.\/)?(dist|build|built|out|lib|es|esm|cjs|compiled)[/"]/g;
const IMPORT = /(?:from|import|require)[ (]{1,3}['"]([^'"\n]{1,300})['"]/g;

export interface Build {
  /** What a person types. */
  readonly command: string;
  /** The same, after removing what an older tree's build may have left in the installed environment. */
  readonly line: string;
}

export interface BuildFacts {
  readonly files: TreeFiles;
  readonly manager: string;
  /** The root and the workspace's packages, in build order. */
  readonly packages: readonly Package[];
  readonly isRunnableTest: (path: string) => boolean;
  /** The lines that a test run starts in a package. */
  readonly testLines: (member: Package) => readonly string[];
}

/**
 * The builds that tests need and that their scripts leave out: those of packages whose entry points are not committed,
 * and are loaded by their own tests or by another package.
 */
export async function findBuilds({
  files,
  manager,
  packages,
  isRunnableTest,
  testLines,
}: BuildFacts): Promise<Build[]> {
  const builds: Build[] = [];
  for (const member of packages) {
    const { folder, manifest } = member;
    const script = BUILD_SCRIPTS.find((name) => manifest.scripts.has(name));
    const own = filesIn(files, folder);
    const outputs = outputFolders(manifest, own);
    if (!script || outputs.length === 0) continue;
    const buildsItself = reachableScripts(testLines(member), manifest.scripts).includes(script);
    const isNeeded =
      packages.some((other) => dependsOn(other, member)) ||
      (!buildsItself && (await testsLoad(own, [String(manifest.name), '.', ...outputs], isRunnableTest)));
    if (!isNeeded) continue;
    const command = `${manager} run ${script}`;
    const clean = `rm -rf ${outputs.map(quote).join(' ')} *.tsbuildinfo`;
    builds.push({ command: typedIn(folder, command), line: typedIn(folder, `${clean} && ${command}`) });
  }
  return builds;
}

function outputFolders({ main, module, exports, bin }: Manifest, files: TreeFiles): string[] {
  const named = [...JSON.stringify([main, module, exports, bin]).matchAll(OUTPUT_PATH)].map(
    ([, folder = '']) => folder,
  );
  return [...new Set(named)].filter((folder) => !files.entries.some(({ path }) => path.startsWith(`${folder}/`)));
}

/** Each target is a package's name or a folder, and stands for what lies under it too. */
async function testsLoad(
  files: TreeFiles,
  targets: readonly string[],
  isRunnableTest: (path: string) => boolean,
): Promise<boolean> {
  const tests = files.entries.filter(({ path, size }) => isRunnableTest(path) && size <= MAX_TEST_BYTES);
  let isLoaded = false;
  for await (const { file, bytes } of files.readMany(tests.slice(0, MAX_READ_TESTS))) {
    for (const [, specifier = ''] of bytes.toString().matchAll(IMPORT)) {
      const loaded = specifier.startsWith('.') ? posix.join(posix.dirname(file.path), specifier) : specifier;
      isLoaded ||= targets.some((target) => `${loaded}/`.startsWith(`${target}/`));
    }
  }
  return isLoaded;
}
