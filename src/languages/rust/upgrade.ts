// Moves crates to other versions. Cargo chooses them and writes the lockfile.
import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import { declarationsIn } from '../declarations.ts';
import {
  edited,
  MARK,
  type ManifestText,
  readTexts,
  replaced,
  type Span,
  tomlRangesOf,
  writeTexts,
} from '../manifest-texts.ts';
import type { StepResult } from '../project.ts';
import { refused, type Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { type InstalledPackage, type PackageTarget, readChangelog, type Upgrader } from '../upgrades.ts';
import { admits, compareReleases, isWanted, movedRange, numbersOf } from '../version-range.ts';
import { CARGO_ENVIRONMENT, fetchCrates, runOnline, withToolchain } from './install.ts';
import { isManifest, parseManifest, requirementsOf } from './manifest.ts';
import { type Crate, installedCrates, normalName } from './metadata.ts';

const CRATE_NAME = /^[A-Za-z][\w-]{0,63}$/;
const MAX_CANDIDATES = 500;
const PUBLIC = '^ *pub (const |async |unsafe )*(fn|struct|enum|trait|type|const|static|mod|use) |^macro_rules!';
const UNLISTED = refused(
  'cargo metadata',
  'Cargo cannot list the crates. Run `cargo metadata --all-features` to see why.',
);

/** `pinned` is the toolchain that the repository names. */
export function cargoUpgrader(files: TreeFiles, pinned: string | null): Upgrader {
  return {
    canonicalName: (name) => (CRATE_NAME.test(name) ? normalName(name) : null),
    installed: installedCrates,
    upgrade: (session, targets, folder) => upgrade(session, files, pinned, targets, folder),
    documents: async (session, { location }) => ({
      changelog: await readChangelog(session, location),
      declarations: await declarationsIn(
        session,
        location,
        "-name '*.rs' ! -path './tests/*' ! -path './benches/*' ! -path './examples/*'",
        PUBLIC,
      ),
    }),
    breakLoading,
    substitutions,
  };
}

/** Cargo first gets the wanted range, to choose a version. The manifests then get their own kind of range for it. */
async function upgrade(
  session: Session,
  files: TreeFiles,
  pinned: string | null,
  targets: readonly PackageTarget[],
  within: string,
): Promise<StepResult> {
  const before = await installedCrates(session);
  if (!before) return UNLISTED;
  const folders = new Set([
    '.',
    ...before.flatMap(({ usedBy }) => usedBy).filter((it) => within === '.' || `${it}/`.startsWith(`${within}/`)),
  ]);
  const texts = await readTexts(files, (path) => isManifest(path) && folders.has(posix.dirname(path)));
  const direct = targets.flatMap(({ name, version: wanted }) =>
    texts
      .flatMap((file) => rangesOf(file, name))
      .flatMap((span) => {
        const from = newest(
          before.filter((it) => it.name === name && it.usedBy.length > 0 && admits(span.written, it.version, '^')),
        );
        // A manifest that already has a later version keeps it.
        return from && (isWanted(from, wanted) || compareReleases(from, wanted) < 0)
          ? [{ name, span, from, wanted }]
          : [];
      }),
  );
  const fetchWith = async (rangeFor: (entry: (typeof direct)[number]) => string): Promise<StepResult> => {
    await writeTexts(session, edited(direct.map((it) => ({ span: it.span, text: rangeFor(it) }))));
    return fetchCrates(session, pinned);
  };
  const floorOf = (name: string): string =>
    newest(direct.filter((it) => it.name === name).map(({ from }) => ({ version: from })));
  const chosen = await fetchWith(({ name, wanted }) =>
    wanted === 'latest' ? `>${floorOf(name)}` : `>${floorOf(name)}, =${wanted}`,
  );
  if (!chosen.ok) return chosen;
  for (const target of targets.filter(({ name }) => !direct.some((it) => it.name === name))) {
    const step = await updateLocked(session, files, before, target);
    if (!step.ok) return step;
  }
  const after = await installedCrates(session);
  if (!after) return UNLISTED;
  return fetchWith(({ name, span, from, wanted }) => {
    const to = newest(after.filter((it) => it.name === name && it.usedBy.length > 0 && isWanted(it.version, wanted)));
    return movedRange(span.written, { from, to, wanted }, '^');
  });
}

/** Without its build metadata, which a range ignores. Empty if there are no copies. */
function newest(copies: readonly { version: string }[]): string {
  return (
    copies
      .map(({ version }) => version.replace(/\+.*/, ''))
      .sort(compareReleases)
      .at(-1) ?? ''
  );
}

/** Of several copies, those move that are compatible with the wanted version, if any is. */
async function updateLocked(
  session: Session,
  files: TreeFiles,
  crates: readonly Crate[],
  { name, version }: PackageTarget,
): Promise<StepResult> {
  const copies = crates.filter((it) => it.name === name);
  if (!files.entries.some(({ path }) => path === 'Cargo.lock')) {
    return refused(
      'cargo update',
      `No manifest gives ${name} a version, and no Cargo.lock could hold one. Upgrade the crate that needs it.`,
    );
  }
  const compatible = copies.filter(
    (it) =>
      version !== 'latest' && admits(`^${it.version}`, numbersOf(version).length > 2 ? version : `${version}.99999`),
  );
  const precise = numbersOf(version).length > 2 ? ` --precise ${quote(version)}` : '';
  const updates = (compatible.length > 0 ? compatible : copies).map(
    (it) => `cargo update -p ${quote(it.specification)}${precise}`,
  );
  const step = await runOnline(session, [...updates, 'cargo fetch'].join(' && '));
  if (!step.ok) return step;
  const hasMoved = (await installedCrates(session))?.some(
    (it) => it.name === name && isWanted(it.version, version) && !copies.some((old) => old.version === it.version),
  );
  return hasMoved
    ? step
    : refused(
        'cargo update',
        `The crates that need ${name} allow no such version. Upgrade those that \`cargo tree --invert\` names.`,
      );
}

/** A crate may be listed under another name, so every range in the file is a candidate. */
function rangesOf(file: ManifestText, name: string): Span[] {
  return tomlRangesOf(file, '[\\w-]{1,64}')
    .filter(({ written }) => /^[\d ^~=<>*]/.test(written))
    .slice(0, MAX_CANDIDATES)
    .filter((span) =>
      requirementsOf(parseManifest(replaced(span, MARK))).some(
        (it) => normalName(it.crate) === name && it.version === MARK,
      ),
    );
}

/** A crate is linked in, so it can only be kept from compiling. Cargo would reject an edited copy in a vendor folder. */
async function breakLoading(session: Session, copies: readonly InstalledPackage[]): Promise<boolean> {
  const crates = (await installedCrates(session))?.filter(({ location }) =>
    copies.some((it) => it.location === location),
  );
  const lines = crates?.flatMap(({ location, root = '', specification }) => [
    `[ ! -e ${quote(`${location}/.cargo-checksum.json`)} ]`,
    `rm ${quote(root)}`,
    `echo 'compile_error!("This crate was compiled.");' >${quote(root)}`,
    `cargo clean -p ${quote(specification)}`,
  ]);
  return !!lines?.length && (await session.step(withToolchain(lines.join(' && ')), { env: CARGO_ENVIRONMENT })).ok;
}

async function substitutions(files: TreeFiles, name: string): Promise<string[]> {
  return (await readTexts(files, isManifest)).flatMap(({ path, text }) =>
    requirementsOf(parseManifest(text))
      .filter(({ key, crate, origin }) => origin !== null && [key, crate].map(normalName).includes(name))
      .map(({ key, origin }) => `${path}: ${key} comes from ${origin}`),
  );
}
