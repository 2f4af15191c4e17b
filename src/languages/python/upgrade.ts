// Moves Python packages to other versions. The project's locker chooses them if it has one, and otherwise pip does.
import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import { edited, type ManifestText, type Replacement, readTexts, type Span, writeTexts } from '../manifest-texts.ts';
import type { StepResult } from '../project.ts';
import { refused, type Session } from '../session.ts';
import type { InstalledPackage, PackageTarget, Upgrader } from '../upgrades.ts';
import { admits, compareReleases, movedRange } from '../version-range.ts';
import { declaredIn, pinsToAdd, rangesOf } from './declared.ts';
import { importRoots } from './install.ts';
import { breakLoading, distributions, documents, exactly } from './installed.ts';
import { lockedVersions, type Manifests, pinsOf } from './manifests.ts';
import { releaseForOldestPython } from './oldest-python.ts';
import { installPinned, pip } from './pip.ts';
import { relockWithPipenv } from './pipenv-lock.ts';
import { parseToml } from './pyproject.ts';
import { relock } from './relock.ts';
import { extrasOf, isFromIndex, nameOf, normalName } from './requirements.ts';

const COMMAND = 'pip install --upgrade';
const PACKAGE_NAME = /^[a-z\d](?:[\w.-]{0,100}[a-z\d])?$/i;
const MANIFEST =
  /^(?:pyproject\.toml|setup\.(?:py|cfg)|tox\.ini|Pipfile|(?:[\w.-]*(?:requirements|constraints)[\w.-]*|requirements\/[\w.-]+)\.(?:txt|in))$/i;

export function pythonUpgrader(files: TreeFiles, manifests: Manifests): Upgrader {
  return {
    canonicalName: (name) => (PACKAGE_NAME.test(name) ? normalName(name) : null),
    installed: async (session) => installed(session, await manifestTexts(files, manifests)),
    upgrade: async (session, targets) => upgrade(session, manifests, await manifestTexts(files, manifests), targets),
    documents,
    breakLoading,
    substitutions: (tree, name) => substitutions(tree, manifests, name),
  };
}

function manifestTexts(files: TreeFiles, { listed, members }: Manifests): Promise<ManifestText[]> {
  const ofMembers = members.map((folder) => `${folder}/pyproject.toml`);
  return readTexts(files, (path) => MANIFEST.test(path) || listed.has(path) || ofMembers.includes(path));
}

async function installed(session: Session, texts: readonly ManifestText[]): Promise<InstalledPackage[]> {
  const declared = new Set(texts.flatMap(({ path, text }) => declaredIn(path, text)).map(nameOf));
  const found = await distributions(session);
  return Array.from(found.values(), (it) => ({ ...it, usedBy: declared.has(it.name) ? ['.'] : [] }));
}

async function upgrade(
  session: Session,
  manifests: Manifests,
  texts: readonly ManifestText[],
  targets: readonly PackageTarget[],
): Promise<StepResult> {
  const lockPath = manifests.manager === 'pipenv' ? 'Pipfile.lock' : `${manifests.manager}.lock`;
  const isLocked = manifests.paths.has(lockPath);
  const hasResolver = isLocked && manifests.manager !== 'pipenv';
  const before = await distributions(session);
  const versionOf = (name: string): string => before.get(name)?.version ?? '0';
  const wanted = targets.map(({ name, version }) => ({
    name,
    range: `>${versionOf(name)}${version === 'latest' ? '' : `,${exactly(version)}`}`,
    spans: rangesInUse(texts, name, versionOf(name)),
  }));
  const obstacle = wanted.map(({ name, spans }) => obstacleTo(texts, name, spans, isLocked)).find(Boolean);
  if (obstacle) return refused(COMMAND, obstacle);

  const chosen = await (hasResolver
    ? chooseWithLocker(session, manifests, lockPath, wanted)
    : chooseWithPip(session, manifests, texts, wanted));
  if (!chosen.ok) return chosen;
  const moved = [...(await distributions(session)).values()].filter((it) => it.version !== versionOf(it.name));
  const locked = lockedVersions((hasResolver && (await session.read(lockPath))) || '');
  const replacements = moved.flatMap(({ name, version }) => {
    const target = targets.find((it) => it.name === name);
    const from = versionOf(name);
    // A lockfile may hold an earlier release for an earlier Python, which the range has to admit too.
    const to = locked.get(name)?.sort(compareReleases)[0] ?? version;
    return rangesInUse(texts, name, from).flatMap((span): Replacement[] => {
      const isOpen = isLocked && !/\d/.test(span.written);
      const stays = target ? isOpen : admits(span.written, version);
      const move = { from, to: span.file.path.endsWith('.toml') ? to : version, wanted: target?.version ?? 'latest' };
      return [{ span, text: stays ? span.written : movedRange(span.written, move) }];
    });
  });
  const added = moved.filter(({ name }) => !before.has(name));
  const inUse = wanted.flatMap(({ spans }) => spans.map(({ file }) => file));
  replacements.push(...[...new Set(inUse)].flatMap((file) => pinsToAdd(file, added)));
  const withHashes = replacements.find(({ span, text }) => text !== span.written && hasHashes(span));
  if (withHashes) return refused(COMMAND, pinsHashes(withHashes.span));
  await writeTexts(session, [...inUse, ...edited(replacements)]);
  if (!isLocked) return { ok: true };
  return hasResolver ? relock(session, manifests, []) : relockWithPipenv(session, manifests, moved, targets);
}

async function chooseWithPip(
  session: Session,
  manifests: Manifests,
  texts: readonly ManifestText[],
  wanted: readonly { name: string; range: string }[],
): Promise<StepResult> {
  const requirements = [];
  for (const { name, range } of wanted) {
    const release = await releaseForOldestPython(session, manifests, name + range);
    requirements.push(withExtras(texts, name) + (release ? `==${release}` : range));
  }
  return pip(session, ['--upgrade', ...requirements], 'wheels');
}

/** Locks the project with the wanted ranges in place of its own, and installs what the locker chose. */
async function chooseWithLocker(
  session: Session,
  manifests: Manifests,
  lockPath: string,
  wanted: readonly { name: string; range: string; spans: readonly Span[] }[],
): Promise<StepResult> {
  await writeTexts(session, edited(wanted.flatMap(({ range, spans }) => spans.map((span) => ({ span, text: range })))));
  const transitive = wanted.filter(({ spans }) => !spans.some(({ file }) => file.path.endsWith('pyproject.toml')));
  const step = await relock(session, manifests, transitive);
  if (!step.ok) return step;
  const requirements = wanted.map(({ name, range }) => name + range);
  return installPinned(session, requirements, pinsOf((await session.read(lockPath)) ?? ''), 'wheels');
}

/** A range that the installed version is outside of is for another Python or another purpose, unless all of them are. */
function rangesInUse(texts: readonly ManifestText[], name: string, version: string): Span[] {
  const spans = texts.flatMap((file) => rangesOf(file, name));
  const inUse = spans.filter(({ written }) => admits(written, version));
  return inUse.length > 0 ? inUse : spans;
}

function withExtras(texts: readonly ManifestText[], name: string): string {
  const lines = texts.flatMap(({ path, text }) => declaredIn(path, text)).filter((line) => nameOf(line) === name);
  const extras = new Set(lines.flatMap(extrasOf).filter((it) => PACKAGE_NAME.test(it)));
  return extras.size > 0 ? `${name}[${[...extras].join(',')}]` : name;
}

function obstacleTo(
  texts: readonly ManifestText[],
  name: string,
  spans: readonly Span[],
  isLocked: boolean,
): string | null {
  const [direct] = directReferences(texts, name);
  if (direct) return `${name} does not come from an index (${direct}). Change that reference by hand.`;
  const withHashes = spans.find(hasHashes);
  if (withHashes) return pinsHashes(withHashes);
  if (spans.length > 0 || isLocked) return null;
  return `No manifest spells out ${name}, and no lockfile could hold its version. List it among the project's requirements first.`;
}

function hasHashes({ file }: Span): boolean {
  return /\s--hash[= ]/.test(file.text);
}

function pinsHashes({ file }: Span): string {
  return `${file.path} pins hashes, which only the tool that wrote it can renew. Upgrade with that tool, such as \`pip-compile --upgrade-package\`.`;
}

function directReferences(texts: readonly ManifestText[], name: string): string[] {
  const isDirect = (line: string): boolean =>
    nameOf(line) === name ? !isFromIndex(line) : normalName(/[#&]egg=([\w.-]+)/.exec(line)?.[1] ?? '') === name;
  return texts.flatMap(({ path, text }) =>
    declaredIn(path, text)
      .filter(isDirect)
      .map((line) => `${path}: ${line}`),
  );
}

/** A module's name is guessed from its package's, since a tree does not tell it. */
async function substitutions(files: TreeFiles, manifests: Manifests, name: string): Promise<string[]> {
  const texts = await manifestTexts(files, manifests);
  const overrides = texts.flatMap(({ path, text }) => {
    const { uv, pdm } = Object(Object(parseToml(text)).tool);
    const entries = [uv?.['override-dependencies'], Object.entries(Object(pdm?.resolution?.overrides))].flat();
    return entries.filter((it) => nameOf(String([it].flat()[0])) === name).map((it) => `${path}: overrides ${it}`);
  });
  const modules = [name, name.replace(/^py(?:thon)?-?|-?py(?:thon)?$|\d+$/g, '')].map((it) => it.replaceAll('-', '_'));
  const stems = [...importRoots(manifests), 'tests', 'test'].flatMap((root) =>
    modules.map((it) => posix.join(root, it)),
  );
  const shadows = files.entries.filter(({ path }) =>
    stems.includes(path.toLowerCase().replace(/(?:\/__init__)?\.py$/, '')),
  );
  return [
    ...directReferences(texts, name),
    ...overrides,
    ...shadows.map(({ path }) => `${path}: has the module's name`),
  ];
}
