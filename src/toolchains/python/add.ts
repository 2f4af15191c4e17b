import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { pip } from './install.ts';
import type { Manifests } from './manifests.ts';
import { parsePyproject } from './pyproject.ts';
import { isFromIndex, nameOf, requirementLines } from './requirements.ts';

const PACKAGE = /^[A-Za-z\d][\w.-]{0,100}(?:\[[\w,-]{1,100}\])?(?:(?:[=~!]=|[<>]=?)\d[\w.*]{0,30},?){0,3}$/;
const MAX_LISTS_TRIED = 20;

/** Installs wheels, and only then names them in the manifest. */
export async function add(session: Session, manifests: Manifests, packages: readonly string[]): Promise<StepResult> {
  const refuse = (output: string): StepResult => ({ ok: false, command: 'pip install', output, refusedHosts: [] });
  const bad = packages.find((it) => !PACKAGE.test(it) || !isFromIndex(it));
  if (bad !== undefined) return refuse(`${JSON.stringify(bad)} is not a package. Write name or name==version.`);
  if (manifests.pins.length > 0) {
    return refuse(`Only ${manifests.manager} can update this project's lockfile, so a person must add the package.`);
  }
  const path = manifests.pyproject.project.name ? 'pyproject.toml' : 'requirements.txt';
  const isListed = manifests.paths.has(path) || !['setup.py', 'pyproject.toml'].some((it) => manifests.paths.has(it));
  const text = (await session.read(path)) ?? '';
  const edited = path === 'pyproject.toml' ? addToPyproject(text, packages) : addToRequirements(text, packages);
  if (!isListed || edited === null)
    return refuse("Add the package to the project's dependencies by editing its manifest.");

  const result = await pip(session, packages, false);
  if (result.ok) await session.write(path, Buffer.from(edited));
  return result;
}

/** Null where every line must have a hash, or a package is listed already. */
export function addToRequirements(text: string, packages: readonly string[]): string | null {
  if (text.includes('--hash') || overlaps(requirementLines(text), packages)) return null;
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  return [text.trimEnd(), ...packages].filter(Boolean).join(ending) + ending;
}

/** Edits the text, to keep its comments and layout. Null unless the result is read back as intended. */
export function addToPyproject(text: string, packages: readonly string[]): string | null {
  const before = parsePyproject(text).project.dependencies;
  if (overlaps(before, packages)) return null;
  const lists = [...text.matchAll(/^dependencies ?= ?\[(?=(\r?\n[ \t]*)?)/gm)].slice(0, MAX_LISTS_TRIED);
  const edits = lists.map(({ 0: opening, 1: lineStart, index }) => {
    const entries = packages.map((it) => (lineStart ? `${lineStart}"${it}",` : `"${it}", `)).join('');
    const rest = text.slice(index + opening.length);
    return text.slice(0, index) + opening + (rest.startsWith(']') ? entries.slice(0, -2) : entries) + rest;
  });
  return edits.find((it) => parsePyproject(it).project.dependencies.length === before.length + packages.length) ?? null;
}

function overlaps(listed: readonly string[], packages: readonly string[]): boolean {
  return listed.some((line) => packages.some((it) => nameOf(it) === nameOf(line)));
}
