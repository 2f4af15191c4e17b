import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { refused } from '../session.ts';
import { type Manifests, pinsOf } from './manifests.ts';
import { installPinned, pip } from './pip.ts';
import { addToPyproject, listsAnyOf } from './pyproject-edit.ts';
import { relockWithPoetry, relockWithUv, withEndingsOf } from './relock.ts';
import { isFromIndex, nameOf, requirementLines } from './requirements.ts';

const PACKAGE_SPECIFIER = /^[A-Za-z\d][\w.-]{0,100}(?:\[[\w,-]{1,100}\])?(?:(?:[=~!]=|[<>]=?)\d[\w.*]{0,30},?){0,3}$/;
const COMMAND = 'pip install';
const EDIT_MANIFEST_BY_HAND = "Add the package to the project's dependencies by editing its manifest.";

/** Installs the packages from wheels, and adds them to the manifest only if that succeeds. */
export async function add(session: Session, manifests: Manifests, packages: readonly string[]): Promise<StepResult> {
  const invalid = packages.find((it) => !PACKAGE_SPECIFIER.test(it) || !isFromIndex(it));
  if (invalid !== undefined)
    return refused(COMMAND, `${JSON.stringify(invalid)} is not a package. Write name or name==version.`);
  const pinned = manifests.requirements.filter((line) => /^[^;]*==[^*;]*(?:;|$)/.test(line));
  const loosened = packages.find((it) => listsAnyOf(pinned, [it]) && !/==[^*]*$/.test(it));
  if (loosened) return refused(COMMAND, `${nameOf(loosened)} is pinned to one version. Write name==version.`);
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
    : relockWithPoetry(session, manifests, inputs, ['add', '--lock', '--', ...packages]));
  if (!locked.ok) return locked;

  const result = await installPinned(session, packages, pinsOf(locked.lockfile), 'wheels');
  if (!result.ok) return result;
  await session.write('pyproject.toml', withEndingsOf(toml, locked.manifest));
  await session.write(lockPath, withEndingsOf(lock, locked.lockfile));
  return result;
}

/** Returns null if the file pins hashes, which a new line would lack, or already lists one of the packages. */
export function addToRequirements(text: string, packages: readonly string[]): string | null {
  if (text.includes('--hash') || listsAnyOf(requirementLines(text), packages)) return null;
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  return [text.trimEnd(), ...packages].filter(Boolean).join(ending) + ending;
}
