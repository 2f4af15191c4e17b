import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import { quoted } from '../output.ts';
import type { DependencyChange, Workspace } from '../project.ts';
import { changedPaths } from '../trees.ts';

/** Forces the installed Go, which would otherwise download whichever toolchain a `go.mod` asks for. */
export const GO_ENV = { GOTOOLCHAIN: 'local' };

export const MODULE_PATH = /^[a-z\d][\w.~-]{0,200}(?:\/[\w.~-]{1,200}){0,20}(?:@\w[\w.+-]{0,100})?$/i;
/** The directives that decide which code a build takes in. */
const DEPENDENCY_DIRECTIVE = /^(?:require|replace|tool) /;

export function isManifest(path: string): boolean {
  return /(?:^|\/)go\.(?:mod|sum|work|work\.sum)$/.test(path) && !isHiddenFromGo(path);
}

/** `./...` matches nothing in these folders. */
export function isHiddenFromGo(path: string): boolean {
  return path.split('/').some((part) => /^[._]|^(?:testdata|vendor)$/.test(part));
}

/** The lines of a `go.mod` or `go.work`, with blocks unfolded and without comments: "require example.test/a v1.0.0". */
export function directivesOf(text: string): string[] {
  const directives: string[] = [];
  let block = '';
  for (const rawLine of text.split('\n')) {
    const line = (rawLine.split('//', 1)[0] ?? '').replace(/["`]/g, '').trim().replace(/\s+/g, ' ');
    if (line === ')') block = '';
    else if (line.endsWith('(')) block = `${line.slice(0, -1).trim()} `;
    else if (line !== '') directives.push(block + line);
  }
  return directives;
}

/** The folders of a workspace's modules, or else the root. */
export async function moduleFolders(files: TreeFiles): Promise<string[]> {
  const used = (await directivesIn(files, 'go.work')).filter((line) => line.startsWith('use '));
  return used.length > 0 ? used.map((line) => posix.join(line.slice('use '.length), '.')) : ['.'];
}

/** The modules of a `go.work`. Undefined if a `replace` gives a folder another name than its module's. */
export async function workspacesOf(files: TreeFiles): Promise<Workspace[] | undefined> {
  const directives = await directivesIn(files, 'go.work');
  const modules: Workspace[] = [];
  for (const folder of await moduleFolders(files)) {
    const own = await directivesIn(files, posix.join(folder, 'go.mod'));
    directives.push(...own);
    modules.push({ folder, names: own.flatMap((line) => /^module (\S+)/.exec(line)?.[1] ?? []), hasTests: true });
  }
  const replaced = directives.flatMap((line) => /^replace (\S+) .*=> \./.exec(line)?.[1] ?? []);
  return replaced.every((name) => modules.some(({ names }) => names.includes(name))) ? modules : undefined;
}

/** Prefixes a folder with `./`, or the go command would read it as an import path. */
export function localPattern(folder: string): string {
  return folder === '.' ? '.' : `./${folder}`;
}

export async function dependencyChanges(before: TreeFiles, after: TreeFiles): Promise<DependencyChange[]> {
  const changes = [];
  for (const path of changedPaths(before, after, (it) => isManifest(it) && !it.endsWith('.sum'))) {
    const known = new Set(await directivesIn(before, path));
    const added = (await directivesIn(after, path)).filter(
      (line) => DEPENDENCY_DIRECTIVE.test(line) && !known.has(line),
    );
    for (const line of added) {
      changes.push({ path, text: `Adds ${quoted(line)}.` });
    }
  }
  return changes;
}

/** A workspace decides which modules are tested, and `TestMain` whether a package's tests run at all. */
export async function harnessChanges(before: TreeFiles, after: TreeFiles): Promise<string[]> {
  const [old, current] = [await moduleFolders(before), await moduleFolders(after)];
  const changes = old.every((folder) => current.includes(folder)) ? [] : ['go.work: use'];
  for (const path of changedPaths(before, after, (it) => it.endsWith('_test.go'))) {
    if ((await testMainIn(before, path)) !== (await testMainIn(after, path))) changes.push(`${path}: TestMain`);
  }
  return changes;
}

async function testMainIn(files: TreeFiles, path: string): Promise<string> {
  const text = (await files.read(path))?.toString() ?? '';
  const start = text.search(/^func TestMain\(\w{1,100} \*testing\.M\)/m);
  return start < 0 ? '' : (text.slice(start).split(/^\}|\}\r?\n(?=\r?\n?func )/m, 1)[0] ?? '').trim();
}

export async function directivesIn(files: TreeFiles, path: string): Promise<string[]> {
  return directivesOf((await files.read(path))?.toString() ?? '');
}
