import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { refused } from '../session.ts';
import { type Manifests, pinsOf } from './manifests.ts';
import { installPinned, pip } from './pip.ts';
import { parsePyproject } from './pyproject.ts';
import { relockWithPoetry, relockWithUv } from './relock.ts';
import { isFromIndex, nameOf, requirementLines } from './requirements.ts';

const PACKAGE_SPECIFIER = /^[A-Za-z\d][\w.-]{0,100}(?:\[[\w,-]{1,100}\])?(?:(?:[=~!]=|[<>]=?)\d[\w.*]{0,30},?){0,3}$/;
/** Matches from `[project]` through its `name` line. A missing `dependencies` list is inserted after the match. */
const PROJECT_TABLE_UP_TO_NAME = /^\[project\][^[]{0,2000}?^name ?=.{1,300}(\r?\n)/m;
const COMMAND = 'pip install';
const MAX_DEPENDENCY_LISTS = 20;
const EDIT_MANIFEST_BY_HAND = "Add the package to the project's dependencies by editing its manifest.";

/** Installs the packages from wheels, and adds them to the manifest only if that succeeds. */
export async function add(session: Session, manifests: Manifests, packages: readonly string[]): Promise<StepResult> {
  const invalid = packages.find((it) => !PACKAGE_SPECIFIER.test(it) || !isFromIndex(it));
  if (invalid !== undefined)
    return refused(COMMAND, `${JSON.stringify(invalid)} is not a package. Write name or name==version.`);
  if (manifests.manager === 'pipenv') return refused(COMMAND, EDIT_MANIFEST_BY_HAND);
  const isLocked = ['uv', 'poetry'].includes(manifests.manager) && manifests.paths.has(`${manifests.manager}.lock`);
  if (isLocked) return addLocked(session, manifests, packages);
  const path = manifests.pyproject.project.name ? 'pyproject.toml' : 'requirements.txt';
  // Create requirements.txt only if no other manifest could hold the project's dependencies.
  const isEditable = manifests.paths.has(path) || !['setup.py', 'pyproject.toml'].some((it) => manifests.paths.has(it));
  const text = (await session.read(path)) ?? '';
  const edited = path === 'pyproject.toml' ? addToPyproject(text, packages) : addToRequirements(text, packages);
  if (!isEditable || edited === null) return refused(COMMAND, EDIT_MANIFEST_BY_HAND);

  const result = await pip(session, packages, 'wheels');
  if (result.ok) await session.write(path, Buffer.from(edited));
  return result;
}

/** uv or Poetry chooses the versions and pip installs them. The manifest and lockfile change only if both succeed. */
async function addLocked(session: Session, manifests: Manifests, packages: readonly string[]): Promise<StepResult> {
  const lockPath = `${manifests.manager}.lock`;
  const [toml, lock] = [await session.read('pyproject.toml'), await session.read(lockPath)];
  if (toml === null || lock === null) return refused(COMMAND, `pyproject.toml or ${lockPath} cannot be read.`);
  const isUv = manifests.manager === 'uv';
  const manifest = isUv ? addToPyproject(toml, packages) : toml;
  if (manifest === null) {
    return refused(
      COMMAND,
      'Only a package that is not listed yet can be added, and only to `dependencies` in `[project]`.',
    );
  }
  const inputs = { manifest: manifest.replaceAll('\r\n', '\n'), lockfile: lock.replaceAll('\r\n', '\n') };
  const locked = await (isUv
    ? relockWithUv(session, manifests, inputs)
    : relockWithPoetry(session, manifests, inputs, packages));
  if (!locked.ok) return locked;

  const result = await installPinned(session, packages, pinsOf(locked.lockfile), 'wheels');
  if (!result.ok) return result;
  await session.write('pyproject.toml', withEndingsOf(toml, locked.manifest));
  await session.write(lockPath, withEndingsOf(lock, locked.lockfile));
  return result;
}

function withEndingsOf(original: string, text: string): Buffer {
  return Buffer.from(original.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
}

/** Returns null if the file pins hashes, which a new line would lack, or already lists one of the packages. */
export function addToRequirements(text: string, packages: readonly string[]): string | null {
  if (text.includes('--hash') || listsAnyOf(requirementLines(text), packages)) return null;
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  return [text.trimEnd(), ...packages].filter(Boolean).join(ending) + ending;
}

/**
 * Edits the TOML as text, to keep its comments and layout. It tries each `dependencies` list and then a new one, and
 * returns the first edit that adds the packages to `[project]`, or null.
 */
export function addToPyproject(text: string, packages: readonly string[]): string | null {
  const { dependencies: before, dynamic } = parsePyproject(text).project;
  if (listsAnyOf(before, packages) || dynamic.includes('dependencies')) return null;
  const lists = [...text.matchAll(/^dependencies ?= ?\[(?=(\r?\n[ \t]*)?)/gm)].slice(0, MAX_DEPENDENCY_LISTS);
  const edits = lists.map(({ 0: opening, 1: lineStart, index }) => {
    const entries = packages.map((it) => (lineStart ? `${lineStart}"${it}",` : `"${it}", `)).join('');
    const rest = text.slice(index + opening.length);
    return text.slice(0, index) + opening + (rest.startsWith(']') ? entries.slice(0, -2) : entries) + rest;
  });
  const list = `dependencies = [${packages.map((it) => `"${it}"`).join(', ')}]`;
  edits.push(text.replace(PROJECT_TABLE_UP_TO_NAME, (head, ending) => `${head}${list}${ending}`));
  return edits.find((it) => parsePyproject(it).project.dependencies.length === before.length + packages.length) ?? null;
}

function listsAnyOf(listed: readonly string[], packages: readonly string[]): boolean {
  return listed.some((line) => packages.some((it) => nameOf(it) === nameOf(line)));
}
