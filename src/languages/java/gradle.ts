import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import type { AnalysisCommand } from '../analysis.ts';
import { readTexts } from '../manifest-texts.ts';
import type { StepResult } from '../project.ts';
import { type Session, shownAs } from '../session.ts';
import { quote } from '../shell-line.ts';
import type { InstalledPackage } from '../upgrades.ts';
import { alreadyListed, type BuildTool, type Coordinates, type Edit, notation, type Releases } from './build-tool.ts';
import { declarationsOf } from './declared.ts';
import {
  CENTRAL_BUILD,
  CONFIRM_SCRIPT,
  FETCH_SCRIPT,
  LIST_SCRIPT,
  RELEASES_BUILD,
  REPOSITORIES_SCRIPT,
  TEST_SCRIPT,
} from './gradle-scripts.ts';
import { checkstyleFindings, javacFindings } from './output.ts';

const MAX_FETCHED_PACKAGES = 300;
const GRADLE =
  'GRADLE_USER_HOME="$HOME/.gradle" gradle --no-daemon --console=plain --project-cache-dir "$HOME/.gradle/project" -Dorg.gradle.configuration-cache=false -Porg.gradle.java.installations.auto-download=false';
/** Saves the properties for the operator's private repositories in HOME, since an offline build may read them too. */
const SAVE_PROPERTIES =
  'mkdir -p "$HOME/.gradle" && { [ -z "$REDGREEN_GRADLE_PROPERTIES" ] || cat "$REDGREEN_GRADLE_PROPERTIES" >"$HOME/.gradle/gradle.properties"; }';
/** It applies to every later command, since offline Gradle accepts a package only from the repository that it came from. */
const SAVE_REPOSITORIES = `mkdir -p "$HOME/.gradle/init.d" && printf %s ${quote(REPOSITORIES_SCRIPT)} >"$HOME/.gradle/init.d/repositories.gradle"`;
const MANIFEST =
  /\.gradle(?:\.kts)?$|(?:^|\/)gradle\.(?:properties|lockfile)$|\.versions\.toml$|^(?:buildSrc|build-logic)\//;
const BUILD_FILE = /(?:^|\/)build\.gradle(?:\.kts)?$/;
const LOCKFILE = /(?:^|\/)gradle\.lockfile$|^gradle\/verification-metadata\.xml$/;
const APPLIES_CHECKSTYLE = /(?:\bid|\bplugin ?[:=])[ (]{0,3}["']checkstyle["']|^[ \t]{1,20}`?checkstyle`?\r?$/m;

/** Calls `gradle`, which has the version that the wrapper pins. The wrapper itself would download a distribution. */
export async function gradle(files: TreeFiles, options: readonly string[]): Promise<BuildTool> {
  const paths = files.entries.map(({ path }) => path);
  const texts = await readTexts(files, (path) => MANIFEST.test(path));
  const scripts = texts.map(({ text }) => text);
  const lockfile = paths.find((path) => LOCKFILE.test(path)) ?? null;
  const withScript = async (session: Session, folder: string, script: string): Promise<string> => {
    await session.write(`${folder}/init.gradle`, Buffer.from(script));
    return [GRADLE, '--init-script', quote(`${folder}/init.gradle`), ...options].join(' ');
  };
  const analysis = (tasks: string, translate: (output: string) => string): AnalysisCommand => ({
    command: ['gradle', tasks, ...options].join(' '),
    line: [GRADLE, ...options, '--offline --continue', tasks].join(' '),
    translate,
  });
  // Gradle reports display names. On the JUnit Platform, only its brackets tell a method's own name from one.
  const isOnPlatform = scripts.some((text) => /useJUnit(?:Platform|Jupiter)|jupiter/.test(text));
  const reportedMethod = isOnPlatform ? /^(\p{ID_Continue}+)\(\)$/u : /^(\p{ID_Continue}+)(?:\(\))?$/u;
  const hasCheckstyle = scripts.some((text) => APPLIES_CHECKSTYLE.test(text));

  return {
    name: 'Gradle',
    buildFiles: paths.filter((path) => BUILD_FILE.test(path)),
    lockfile,
    compiler: { ...analysis('testClasses', javacFindings), isBuild: true },
    linters: hasCheckstyle ? [analysis('checkstyleMain checkstyleTest', checkstyleFindings)] : [],
    isManifest: (path) => MANIFEST.test(path),
    commandFor: (classes) =>
      ['gradle test', ...options, ...classes.map((it) => `--tests ${quote(it.replace('#', '.'))}`)].join(' '),
    methodOf: (name) => reportedMethod.exec(name)?.[1] ?? null,
    install: (session, mayRunBuild) =>
      session.withScratchFolder(async (folder): Promise<StepResult> => {
        const line = await withScript(session, folder, FETCH_SCRIPT);
        if (mayRunBuild)
          return shownAs(
            'gradle testClasses',
            await session.install(`${SAVE_PROPERTIES} && ${SAVE_REPOSITORIES} && ${line} fetchForTests`, {}),
          );
        // Ignore packages that Maven Central lacks, since they may be in the cache already.
        const fetched = await fetchFromCentral(session, declarationsOf(texts), { lenient: true });
        return fetched.ok ? shownAs('gradle --offline help', await session.step(`${line} --offline help`)) : fetched;
      }),
    declare: addToGradle,
    resolve: (session, added, module) =>
      session.withScratchFolder(async (folder): Promise<StepResult> => {
        // Fetch the build's existing packages too: the check below needs them, and the sandbox has only the base
        // commit's.
        const listed = await fetchFromCentral(session, declarationsOf(texts), { lenient: true });
        const fetched = listed.ok ? await fetchFromCentral(session, added, { lenient: false }) : listed;
        if (!fetched.ok) return fetched;
        const env = { PACKAGES: added.map(notation).join(), MODULE: posix.join(session.root, module) };
        const line = `${await withScript(session, folder, CONFIRM_SCRIPT)} -q --offline confirmAdded`;
        return shownAs('gradle --offline dependencies', await session.step(line, { env }));
      }),
    installed: (session) =>
      session.withScratchFolder(async (folder) => {
        const line = `${await withScript(session, folder, LIST_SCRIPT)} -q --offline listPackages`;
        const printed = await session.printed(line, { LENIENT: 'true' });
        return printed === null ? null : packagesIn(printed);
      }),
    releasesOf: (session, name) => runOwnBuild(session, RELEASES_BUILD, { PACKAGES: name }),
    refresh: (session, declared) =>
      session.withScratchFolder(async (folder): Promise<StepResult> => {
        const fetched = await fetchFromCentral(session, declared, { lenient: true });
        if (!fetched.ok) return fetched;
        const flags = `--offline${lockfile ? ' --write-locks' : ''}`;
        const line = `${await withScript(session, folder, LIST_SCRIPT)} -q ${flags} listPackages >/dev/null`;
        return shownAs(`gradle ${flags} dependencies`, await session.step(line, { env: { LENIENT: 'false' } }));
      }),
    async testLine(session, classes, scratch): Promise<string> {
      const variables = `JUNIT_REPORTS=${quote(`${scratch}/reports`)} JUNIT_CLASSES=${quote(classes.join(',').replaceAll('#', '.'))}`;
      return `${variables} ${await withScript(session, scratch, TEST_SCRIPT)} --offline --continue test`;
    },
  };
}

function packagesIn(printed: string): InstalledPackage[] {
  const lines = new Set(printed.match(/^package\t.*/gm));
  return Array.from(lines, (line) => {
    const [, name = '', version = '', location = '', module] = line.split('\t');
    return { name, version, location, usedBy: module ? [module] : [] };
  });
}

/**
 * Fetches packages with a separate build. A build file is a program, so one that a model or a fork wrote must get no
 * network.
 */
async function fetchFromCentral(
  session: Session,
  wanted: readonly Coordinates[],
  { lenient }: { readonly lenient: boolean },
): Promise<StepResult> {
  const packages = [...new Set(wanted.map(notation))].slice(0, MAX_FETCHED_PACKAGES);
  if (packages.length === 0) return { ok: true };
  const step = await runOwnBuild(session, CENTRAL_BUILD, { PACKAGES: packages.join(), LENIENT: String(lenient) });
  return step.ok ? { ok: true } : step;
}

/** `versions` are the lines that the build printed. */
function runOwnBuild(session: Session, build: string, env: Record<string, string>): Promise<Releases> {
  return session.withScratchFolder(async (folder) => {
    await session.write(`${folder}/settings.gradle`, Buffer.from("rootProject.name = 'fetch'"));
    await session.write(`${folder}/build.gradle`, Buffer.from(build));
    const step = await session.install(`cd ${quote(folder)} && ${GRADLE} -q fetch >printed`, env);
    if (!step.ok) return { ...step, command: 'gradle dependencies' };
    return { ok: true, versions: (await session.read(`${folder}/printed`))?.match(/^[\w.-]{1,100}$/gm) ?? [] };
  });
}

const DEPENDENCIES_BLOCK = /^dependencies ?\{[ \t]*(\r?\n)(?=([ \t]*))/gm;
const DEFAULT_INDENT = '    ';

/** Only inserts a line. A build file is a program, so Gradle has to confirm that the line took effect. */
export function addToGradle(path: string, text: string, added: Coordinates): Edit {
  const name = `${added.group}:${added.artifact}`;
  const isListed = ['"', "'"].some((mark) => text.includes(`${mark}${name}:`) || text.includes(mark + name + mark));
  if (isListed) return alreadyListed(added);
  const [block, ...others] = text.matchAll(DEPENDENCIES_BLOCK);
  if (!block || others.length > 0) {
    return {
      refusal:
        'It needs exactly one unindented `dependencies {` on a line of its own. Name the `folder` of a subproject, or edit the file.',
    };
  }
  const { 0: opening, 1: ending, 2: indent, index } = block;
  const argument = path.endsWith('.kts') ? `("${notation(added)}")` : ` '${notation(added)}'`;
  const place = index + opening.length;
  return {
    text: `${text.slice(0, place)}${indent || DEFAULT_INDENT}implementation${argument}${ending}${text.slice(place)}`,
  };
}
