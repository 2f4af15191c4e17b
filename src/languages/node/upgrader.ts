// Adds packages, and moves them to other versions, with npm, pnpm, Yarn or bun.
import semver from 'semver';
import { z } from 'zod';
import type { StepResult } from '../project.ts';
import { type FailedStep, refused, type Session, shownAs } from '../session.ts';
import { quote } from '../shell-line.ts';
import { parseJson } from '../test-run.ts';
import type { PackageTarget, Upgrader } from '../upgrades.ts';
import { type Editing, hasPeerConflict, type Packages } from './install.ts';
import { breakLoading, documentsOf, listInstalled } from './installed.ts';
import type { Manager } from './managers.ts';
import { type Declaration, declarationsOf, restyled, writeRanges } from './ranges.ts';
import { substitutions } from './substitutions.ts';
import { withoutEarlier, withRangesAt } from './yarn-lockfile.ts';

/** A name, and a version, range or tag. `user/repo` would be fetched from GitHub, and `a@npm:b` is another package. */
const PACKAGE = /^((?:@\w[\w.-]*\/)?\w[\w.-]*)(?:@([\w^~<>=*][\w.^~<>=*+-]*))?$/;
const MOVE_TOGETHER = 'Other packages need another version of this one as their peer, so they must move with it.';

const ZERO_INSTALLS =
  "Yarn's cache or its `.pnp` file is committed, and Redgreen cannot update those. Run `yarn up` yourself.";

const releasesSchema = z.object({
  // npm prints a single version without its list.
  versions: z.union([z.array(z.string()), z.string().transform((it) => [it])]),
  'dist-tags': z.record(z.string(), z.string()),
});

interface Move extends PackageTarget {
  readonly declarations: readonly Declaration[];
}

export function canonicalName(name: string): string | null {
  return PACKAGE.exec(name)?.[1] === name ? name : null;
}

/** `members` are the workspace's folders, with `.` for its root. */
export function upgraderFor(packages: Packages, members: readonly string[]): Upgrader {
  return {
    canonicalName,
    installed: (session) => listInstalled(session, members),
    documents: documentsOf,
    breakLoading,
    substitutions,
    async upgrade(session, targets, folder): Promise<StepResult> {
      if (await session.output(['git', 'ls-files', '--', '.pnp.*js', '.yarn/cache/*.zip']))
        return refused('yarn install', ZERO_INSTALLS);
      const folders = members.filter((it) => folder === '.' || `${it}/`.startsWith(`${folder}/`));
      const moves: Move[] = [];
      for (const it of targets) moves.push({ ...it, declarations: await declarationsOf(session, folders, it.name) });
      return move(session, packages, moves);
    },
  };
}

/** `folder` is the workspace package that gets them. One that it lists already keeps its section and its kind of range. */
export async function add(
  session: Session,
  packages: Packages,
  specifiers: readonly string[],
  folder = '.',
): Promise<StepResult> {
  const [moves, fresh]: [Move[], string[]] = [[], []];
  for (const specifier of specifiers) {
    const [, name, version] = PACKAGE.exec(specifier) ?? [];
    if (name === undefined)
      return refused(
        packages.manager.add,
        `${JSON.stringify(specifier)} is not a package in the registry. Write name or name@version.`,
      );
    const declarations = await declarationsOf(session, [folder], name);
    const listed = declarations.find(({ isListed }) => isListed);
    if (listed) moves.push({ name, version: version ?? listed.range, declarations });
    else fresh.push(specifier);
  }
  const moved = moves.length > 0 ? await move(session, packages, moves) : null;
  if (moved && (!moved.ok || fresh.length === 0)) return moved;
  const line = `${packages.manager.add} ${fresh.map(quote).join(' ')}`;
  return packages.edit(session, async ({ run }) => {
    const step = await run(line, folder);
    return hasPeerConflict(step) ? run(`${line} --legacy-peer-deps`, folder) : step;
  });
}

async function move(session: Session, packages: Packages, wanted: readonly Move[]): Promise<StepResult> {
  const moves: Move[] = [];
  for (const it of wanted) {
    const version = await releaseFor(session, it);
    if (typeof version !== 'string') return version;
    moves.push({ ...it, version });
  }
  const declarations = moves.flatMap((it) => it.declarations);
  return packages.edit(session, async (editing) => {
    const { relock } = packages.manager;
    const restore = (): Promise<void> => writeRanges(session, declarations, ({ range }) => range);
    const step = await relockWith(session, packages.manager, editing, moves);
    if (step.ok) return step;
    await restore();
    if (!hasPeerConflict(step)) return step;
    // A conflict is overlooked only where the repository has one anyway.
    if (!hasPeerConflict(await editing.run(`${relock} --dry-run`)))
      return { ...step, output: `${MOVE_TOGETHER}\n${step.output}` };
    const run: Editing['run'] = (line) => editing.run(`${line} --legacy-peer-deps`);
    const lenient = await relockWith(session, packages.manager, { ...editing, run }, moves);
    if (!lenient.ok) await restore();
    return lenient;
  });
}

/** Each version is pinned first, since a range would be given its newest release. The lockfile then keeps the version. */
async function relockWith(
  session: Session,
  manager: Manager,
  { run, lockfile }: Editing,
  moves: readonly Move[],
): Promise<StepResult> {
  const declarations = moves.flatMap(({ declarations, version }) =>
    declarations.map((it) => ({ ...it, version, final: restyled(it, version) })),
  );
  const undeclared = moves.filter((it) => it.declarations.length === 0);
  const names = undeclared.map(({ name }) => quote(name)).join(' ');
  if (names && lockfile === null)
    return refused(manager.relock, `No manifest lists ${names}, and there is no lockfile to hold a version.`);
  const editYarnLockfile = async (edit: (text: string, move: Move) => string, some: readonly Move[]): Promise<void> => {
    const text = manager.name === 'yarn' && lockfile !== null ? await session.read(lockfile) : null;
    if (lockfile !== null && text !== null) await session.write(lockfile, Buffer.from(some.reduce(edit, text)));
  };

  await writeRanges(session, declarations, ({ version }) => version);
  await editYarnLockfile((text, { name, version }) => withoutEarlier(text, name, version), undeclared);
  const pinned = await run(manager.relock);
  if (!pinned.ok) return pinned;

  await writeRanges(session, declarations, ({ final }) => final);
  const rangesOf = (name: string): string[] => declarations.flatMap((it) => (it.name === name ? it.final : []));
  await editYarnLockfile((text, { name, version }) => withRangesAt(text, name, version, rangesOf(name)), moves);
  const restyledStep = declarations.some((it) => it.final !== it.version) ? await run(manager.relock) : pinned;
  if (!restyledStep.ok || !names) return restyledStep;
  if (manager.name === 'bun') return byOverriding(session, undeclared, () => run(manager.relock));
  return manager.refresh ? run(`${manager.refresh} ${names}`) : restyledStep;
}

/** Overrides the versions for one install. In the next, each stays wherever the range that asks for it admits it. */
async function byOverriding(
  session: Session,
  moves: readonly Move[],
  relock: () => Promise<StepResult>,
): Promise<StepResult> {
  const text = (await session.read('package.json')) ?? '';
  const manifest = parseJson(z.looseObject({}), text) ?? {};
  const added = Object.fromEntries(moves.map(({ name, version }) => [name, version]));
  const overrides = { ...Object(manifest.overrides ?? manifest.resolutions), ...added };
  await session.write('package.json', Buffer.from(JSON.stringify({ ...manifest, overrides })));
  const overridden = await relock();
  await session.write('package.json', Buffer.from(text));
  return overridden.ok ? relock() : overridden;
}

/** Chooses as npm does: the release that is tagged `latest` if it fits, and otherwise the highest that does. */
function releaseFor(session: Session, { name, version }: PackageTarget): Promise<string | FailedStep> {
  const command = `npm view ${quote(name)} versions dist-tags --json`;
  return session.withScratchFolder(async (folder) => {
    const file = `${folder}/releases.json`;
    const step = shownAs(command, await session.install(`${command} --no-update-notifier >${quote(file)}`, {}));
    if (!step.ok) return step;
    const releases = parseJson(releasesSchema, (await session.read(file)) ?? '');
    const tags = new Map(Object.entries(releases?.['dist-tags'] ?? {}));
    const latest = tags.get('latest') ?? '';
    const fitting = semver.satisfies(latest, version)
      ? latest
      : semver.maxSatisfying(releases?.versions ?? [], version);
    const missing = `The registry has no version ${version} of ${name}.${latest && ` Its latest is ${latest}.`}`;
    return semver.valid(tags.get(version) ?? fitting) ?? refused(command, missing);
  });
}
