import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { refused } from '../session.ts';
import { installPinned, pip } from './install.ts';
import { type Manifests, pinsOf } from './manifests.ts';
import { parsePyproject } from './pyproject.ts';
import { relockWithPoetry, relockWithUv } from './relock.ts';
import { isFromIndex, nameOf, requirementLines } from './requirements.ts';

const PACKAGE = /^[A-Za-z\d][\w.-]{0,100}(?:\[[\w,-]{1,100}\])?(?:(?:[=~!]=|[<>]=?)\d[\w.*]{0,30},?){0,3}$/;
/** The table from its heading to its name, after which a first list of dependencies goes. */
const PROJECT_NAME = /^\[project\][^[]{0,2000}?^name ?=.{1,300}(\r?\n)/m;
const MAX_LISTS_TRIED = 20;
const EDIT_IT = "Add the package to the project's dependencies by editing its manifest.";

/** Installs wheels, and only then names them in the manifest. */
export async function add(session: Session, manifests: Manifests, packages: readonly string[]): Promise<StepResult> {
  const bad = packages.find((it) => !PACKAGE.test(it) || !isFromIndex(it));
  if (bad !== undefined) return refuse(`${JSON.stringify(bad)} is not a package. Write name or name==version.`);
  const isLocked = manifests.manager !== 'pip' && manifests.paths.has(`${manifests.manager}.lock`);
  if (isLocked) return addLocked(session, manifests, packages);
  const path = manifests.pyproject.project.name ? 'pyproject.toml' : 'requirements.txt';
  const isListed = manifests.paths.has(path) || !['setup.py', 'pyproject.toml'].some((it) => manifests.paths.has(it));
  const text = (await session.read(path)) ?? '';
  const edited = path === 'pyproject.toml' ? addToPyproject(text, packages) : addToRequirements(text, packages);
  if (!isListed || edited === null) return refuse(EDIT_IT);

  const result = await pip(session, packages, false);
  if (result.ok) await session.write(path, Buffer.from(edited));
  return result;
}

/** uv or Poetry chooses the versions and pip installs them. Only then do the two files change. */
async function addLocked(session: Session, manifests: Manifests, packages: readonly string[]): Promise<StepResult> {
  const lockPath = `${manifests.manager}.lock`;
  const [toml, lock] = [await session.read('pyproject.toml'), await session.read(lockPath)];
  if (toml === null || lock === null) return refuse(`pyproject.toml or ${lockPath} cannot be read.`);
  const isUv = manifests.manager === 'uv';
  const manifest = isUv ? addToPyproject(toml, packages) : toml;
  if (manifest === null) {
    return refuse('Only a package that is not listed yet can be added, and only to `dependencies` in `[project]`.');
  }
  const given = { manifest: manifest.replaceAll('\r\n', '\n'), lockfile: lock.replaceAll('\r\n', '\n') };
  const locked = await (isUv
    ? relockWithUv(session, manifests, given)
    : relockWithPoetry(session, manifests, given, packages));
  if (!locked.ok) return locked;

  const result = await installPinned(session, packages, pinsOf(locked.lockfile), false);
  if (!result.ok) return result;
  await session.write('pyproject.toml', withEndingsOf(toml, locked.manifest));
  await session.write(lockPath, withEndingsOf(lock, locked.lockfile));
  return result;
}

function withEndingsOf(original: string, text: string): Buffer {
  return Buffer.from(original.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
}

function refuse(output: string): StepResult {
  return refused('pip install', output);
}

/** Returns null where every line must have a hash, or a package is listed already. */
export function addToRequirements(text: string, packages: readonly string[]): string | null {
  if (text.includes('--hash') || overlaps(requirementLines(text), packages)) return null;
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  return [text.trimEnd(), ...packages].filter(Boolean).join(ending) + ending;
}

/** Edits the text, to keep its comments and layout. Null unless the result is read back as intended. */
export function addToPyproject(text: string, packages: readonly string[]): string | null {
  const { dependencies: before, dynamic } = parsePyproject(text).project;
  if (overlaps(before, packages) || dynamic.includes('dependencies')) return null;
  const lists = [...text.matchAll(/^dependencies ?= ?\[(?=(\r?\n[ \t]*)?)/gm)].slice(0, MAX_LISTS_TRIED);
  const edits = lists.map(({ 0: opening, 1: lineStart, index }) => {
    const entries = packages.map((it) => (lineStart ? `${lineStart}"${it}",` : `"${it}", `)).join('');
    const rest = text.slice(index + opening.length);
    return text.slice(0, index) + opening + (rest.startsWith(']') ? entries.slice(0, -2) : entries) + rest;
  });
  const list = `dependencies = [${packages.map((it) => `"${it}"`).join(', ')}]`;
  edits.push(text.replace(PROJECT_NAME, (head, ending) => `${head}${list}${ending}`));
  return edits.find((it) => parsePyproject(it).project.dependencies.length === before.length + packages.length) ?? null;
}

function overlaps(listed: readonly string[], packages: readonly string[]): boolean {
  return listed.some((line) => packages.some((it) => nameOf(it) === nameOf(line)));
}
