// Moves Java packages to other versions. Neither Maven nor Gradle edits a build, so the version is replaced as text.
import type { TreeFiles } from '../../lib/files.ts';
import { edited, type Replacement, readTexts, writeTexts } from '../manifest-texts.ts';
import type { StepResult } from '../project.ts';
import { refused, type Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import type { InstalledPackage, PackageDocuments, PackageTarget, Upgrader } from '../upgrades.ts';
import { compareReleases, isWanted } from '../version-range.ts';
import { type BuildTool, parseCoordinates } from './build-tool.ts';
import { declarationsOf } from './declared.ts';

const COMMAND = 'upgrade';
const CHECKSUMS = 'gradle/verification-metadata.xml';
const MAX_CLASSES = 2000;
const MAX_DECLARATION_BYTES = 1_000_000;
/** These mark a release. Any other word after the numbers marks a preview, or a variant such as `jre`. */
const RELEASE_WORD = /^(?:final|release|ga)$/;
const PREVIEW_WORD = /alpha|beta|snapshot|preview|^(?:a|b|m|rc|cr|ea)$/;
const SUBSTITUTION = /<systemPath>|\bsubstitute\b|\buseTarget\b|\bincludeBuild\b|\bflatDir\b|\.jar["']/;

export function javaUpgrader(files: TreeFiles, tool: BuildTool): Upgrader {
  return {
    canonicalName: (name) => (parseCoordinates(`${name}:1`) ? name.trim() : null),
    installed: tool.installed,
    upgrade: (session, targets, folder) => upgrade(session, files, tool, targets, folder),
    documents,
    // The compiler needs the classes that the tests would load, so breaking them would tell no test from another.
    breakLoading: async () => false,
    substitutions: (tree, name) => substitutions(tree, tool, name),
  };
}

async function upgrade(
  session: Session,
  files: TreeFiles,
  tool: BuildTool,
  targets: readonly PackageTarget[],
  folder: string,
): Promise<StepResult> {
  if (files.entries.some(({ path }) => path === CHECKSUMS)) {
    return refused(
      COMMAND,
      `${CHECKSUMS} pins checksums, which a person must trust. Upgrade with \`gradle --write-verification-metadata\`.`,
    );
  }
  const texts = await readTexts(files, tool.isManifest);
  const declarations = declarationsOf(texts);
  const replacements: Replacement[] = [];
  for (const { name, version: wanted } of targets) {
    const all = declarations.filter(({ group, artifact }) => `${group}:${artifact}` === name);
    const inFolder = all.filter(({ path }) => path.startsWith(`${folder}/`));
    const own = inFolder.length > 0 ? inFolder : all;
    if (!own[0]) {
      return refused(
        COMMAND,
        `No build file gives ${name} one version: it comes from a BOM, a parent, a range or another package. Upgrade that, or first give ${name} a version of its own.`,
      );
    }
    const releases = await tool.releasesOf(session, name);
    if (!releases.ok) return releases;
    const version = chooseRelease(releases.versions, wanted, own[0].version);
    if (!version) return refused(COMMAND, `The registry has no release of ${name} that matches ${wanted}.`);
    replacements.push(
      ...own.filter((it) => compareReleases(it.version, version) <= 0).map(({ span }) => ({ span, text: version })),
    );
  }
  const changed = edited(replacements);
  await writeTexts(session, changed);
  return tool.refresh(
    session,
    declarationsOf(texts.map((file) => changed.find(({ path }) => path === file.path) ?? file)),
  );
}

/** The newest release that is wanted, in the variant that is in use. A preview must be asked for by its whole name. */
export function chooseRelease(versions: readonly string[], wanted: string, current: string): string | undefined {
  if (/[a-z]/i.test(wanted) && wanted !== 'latest') return versions.find((it) => it === wanted);
  const wordOf = (version: string): string =>
    version
      .toLowerCase()
      .replace(/[^a-z]/g, '')
      .replace(RELEASE_WORD, '');
  const releases = versions.filter((it) => isWanted(it, wanted) && !PREVIEW_WORD.test(wordOf(it)));
  const alike = releases.filter((it) => wordOf(it) === wordOf(current));
  // Some old releases are numbered by their date, and would count as the newest.
  const isDate = (version: string): boolean => /^\d{8}/.test(version);
  return (alike.length > 0 ? alike : releases.filter((it) => wordOf(it) === ''))
    .filter((it) => wanted !== 'latest' || isDate(it) === isDate(current))
    .sort(compareReleases)
    .at(-1);
}

/** A jar has no changelog. */
async function documents(session: Session, { location }: InstalledPackage): Promise<PackageDocuments> {
  const classes = `jar tf ${quote(location)} | grep -E '^[A-Za-z0-9_/]+\\.class$' | grep -v /internal/ | sed 's/\\.class$//' | LC_ALL=C sort`;
  const javap = `xargs javap -protected -cp ${quote(location)} | sed -n '/^public /,/^}/p'`;
  const printed = await session.printed(
    `${classes} | head -n ${MAX_CLASSES} | ${javap} | head -c ${MAX_DECLARATION_BYTES}`,
  );
  return { changelog: null, declarations: printed || null };
}

/** A class in the repository comes before the package's on the class path. Its folder is guessed from the group. */
async function substitutions(files: TreeFiles, tool: BuildTool, name: string): Promise<string[]> {
  const folder = `/java/${name.replace(/:.*/, '').replaceAll('.', '/')}/`;
  const lines = (await readTexts(files, tool.isManifest)).flatMap(({ path, text }) =>
    text
      .split('\n')
      .filter((line) => SUBSTITUTION.test(line))
      .map((line) => `${path}: ${line.trim()}`),
  );
  return [
    ...lines,
    ...files.entries
      .filter(({ path }) => path.includes(folder))
      .map(({ path }) => `${path}: is in the package's namespace`),
  ];
}
