// Does what conda does to install packages, except that it runs none of their scripts.
import { execFileSync } from 'node:child_process';
import { createReadStream, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { PassThrough, pipeline } from 'node:stream';
import { unzipSync } from 'fflate';
import { entries, type ReadEntry } from 'tar';
import unbzip2 from 'unbzip2-stream';
import { z } from 'zod';
import { relocateBinary, relocateText } from './relocate.ts';
import type { Build } from './repodata.ts';
import { Tree, type TreeLimits } from './tree.ts';

const MAX_INFO_BYTES = 64 * 1024 ** 2;
const INFO_FILES = ['info/index.json', 'info/paths.json', 'info/has_prefix', 'info/link.json'];
const OLD_PLACEHOLDER = '/opt/anaconda1anaconda2anaconda3';
const MACH_O_MAGIC = 'cffaedfe';

const pathsSchema = z.object({
  paths: z.array(
    z.object({ _path: z.string(), prefix_placeholder: z.string().nullish(), file_mode: z.unknown().optional() }),
  ),
});
const linkSchema = z.object({ noarch: z.object({ entry_points: z.array(z.string()).nullish() }).optional() });

export interface Installation {
  /** In the order of installation. Of two files with one name, the later stays. */
  readonly builds: readonly Build[];
  /** The folder that holds their archives. */
  readonly archives: string;
  /** The folder to create. */
  readonly target: string;
  /** Where that folder will be when its programs run. */
  readonly prefix: string;
  readonly limits: TreeLimits;
}

/** The text of each of a package's `INFO_FILES`. */
type Info = Map<string, string>;
/** Turns a name in an archive into one in the prefix. */
type Place = (name: string) => string;

export async function unpack({ builds, archives, target, prefix, limits }: Installation): Promise<void> {
  const tree = new Tree(target, limits);
  for (const build of builds) {
    try {
      const place = placeFor(build, builds);
      const info: Info = new Map();
      for await (const entry of entriesOf(path.join(archives, build.file))) await add(tree, entry, place, info);
      if (!info.has('info/index.json')) throw new Error('it is not a conda package');
      await relocate(tree, info, place, prefix);
      await addEntryPoints(tree, info, prefix);
    } catch (cause) {
      throw new Error(
        `${build.file}: ${cause instanceof z.ZodError ? 'its info is malformed' : (cause as Error).message}`,
      );
    }
  }
  // Python makes compilers use the linker in this folder, which cannot link against the system's libraries.
  rmSync(path.join(target, 'compiler_compat'), { recursive: true, force: true });
}

/** A `.conda` file is a zip of two Zstandard tars, one of which holds `info`. */
async function* entriesOf(archive: string): AsyncGenerator<ReadEntry> {
  const tars = archive.endsWith('.conda')
    ? unzipSync(readFileSync(archive), {
        filter: ({ name, size, originalSize }) =>
          name.endsWith('.tar.zst') && originalSize <= 2 * size + MAX_INFO_BYTES,
      })
    : // The last stream is there to be iterated, and gets any error.
      [pipeline(createReadStream(archive), unbzip2(), new PassThrough(), () => {})];
  for (const tar of Object.values(tars)) {
    try {
      // The tree has its own limit on size.
      yield* entries(tar, { strict: true, maxDecompressionRatio: Infinity });
    } catch (error) {
      // A package that only has dependencies holds a tar with no entries.
      if (!(error as Error).message.endsWith('Unrecognized archive format')) throw error;
    }
  }
}

async function add(tree: Tree, entry: ReadEntry, place: Place, info: Info): Promise<void> {
  const name = entry.path.replace(/^\.\//, '');
  if (INFO_FILES.includes(name)) {
    if (entry.size > MAX_INFO_BYTES) throw new RangeError(`${name} is too large`);
    info.set(name, await entry.text());
  }
  if (name.startsWith('info/')) return;
  if (entry.type === 'Directory') tree.addFolder(place(name));
  else if (entry.type === 'SymbolicLink') tree.addSymbolicLink(place(name), entry.linkpath ?? '');
  else if (entry.type === 'Link') tree.addHardLink(place(name), place(entry.linkpath ?? ''));
  else await tree.addFile(place(name), entry.body, entry);
}

/** A package for any Python does not know the folders of the one that it is installed with. */
function placeFor({ noarch }: Build, builds: readonly Build[]): Place {
  const python = builds.find(({ name }) => name === 'python');
  if (noarch !== 'python' || !python) return (name) => name;
  const modules =
    python.python_site_packages_path ?? `lib/python${python.version.split('.', 2).join('.')}/site-packages`;
  return (name) => name.replace(/^site-packages(?=\/|$)/, () => modules).replace(/^python-scripts(?=\/|$)/, 'bin');
}

async function relocate(tree: Tree, info: Info, place: Place, prefix: string): Promise<void> {
  for (const { _path: name, prefix_placeholder: placeholder, file_mode: mode } of pathsIn(info)) {
    if (!placeholder) continue;
    const file = tree.regularFile(place(name));
    const content = (mode === 'binary' ? relocateBinary : relocateText)(readFileSync(file), placeholder, prefix);
    await tree.addFile(place(name), [content], { mode: statSync(file).mode });
    // macOS kills a program that has changed since it was signed.
    if (process.platform === 'darwin' && content.toString('hex', 0, 4) === MACH_O_MAGIC) {
      execFileSync('/usr/bin/codesign', ['--sign', '-', '--force', file], { stdio: 'ignore' });
    }
  }
}

/** Packages from before 2017 have only `has_prefix`, whose lines are a path, or a placeholder, a mode and a path. */
function pathsIn(info: Info): z.infer<typeof pathsSchema>['paths'] {
  const json = info.get('info/paths.json');
  if (json) return pathsSchema.parse(JSON.parse(json)).paths;
  return (info.get('info/has_prefix')?.match(/\S.*/g) ?? []).map((line) => {
    const [, placeholder = OLD_PLACEHOLDER, mode, name = line] = /^(\S+) (text|binary) (.+)/.exec(line) ?? [];
    return { _path: name, prefix_placeholder: placeholder, file_mode: mode };
  });
}

/** Writes the commands of a package for any Python, each of which is declared as `pip = pip._internal.cli:main`. */
async function addEntryPoints(tree: Tree, info: Info, prefix: string): Promise<void> {
  const { noarch } = linkSchema.parse(JSON.parse(info.get('info/link.json') ?? '{}'));
  for (const declaration of noarch?.entry_points ?? []) {
    const [command, module, callable = ''] = declaration.trim().split(/\s*[=:]\s*/);
    const lines = ['import sys', `from ${module} import ${callable.split('.')[0]}`, "if __name__ == '__main__':"];
    const script = [`#!${OLD_PLACEHOLDER}/bin/python`, ...lines, `    sys.exit(${callable}())\n`].join('\n');
    await tree.addFile(`bin/${command}`, [relocateText(Buffer.from(script), OLD_PLACEHOLDER, prefix)], { mode: 0o755 });
  }
}
