import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import type { AnalysisCommand } from '../analysis.ts';
import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import { shownAs } from '../steps.ts';
import type { BuildTool } from './build-tool.ts';
import { type Coordinates, notation } from './coordinates.ts';
import { checkstyleFindings, javacFindings } from './findings.ts';
import { addToGradle, literalCoordinates } from './gradle-edit.ts';
import { CENTRAL_BUILD, CONFIRM_SCRIPT, FETCH_SCRIPT, TEST_SCRIPT } from './gradle-scripts.ts';

const MAX_FETCHED = 300;
const GRADLE =
  'GRADLE_USER_HOME="$HOME/.gradle" gradle --no-daemon --console=plain --project-cache-dir "$HOME/.gradle/project" -Dorg.gradle.configuration-cache=false -Porg.gradle.java.installations.auto-download=false';
/** Offline too, a build may want the properties that name the operator's private repositories. */
const KEEP_PROPERTIES =
  'mkdir -p "$HOME/.gradle" && { [ -z "$REDGREEN_GRADLE_PROPERTIES" ] || cat "$REDGREEN_GRADLE_PROPERTIES" >"$HOME/.gradle/gradle.properties"; }';
const MANIFEST =
  /\.gradle(?:\.kts)?$|(?:^|\/)gradle\.(?:properties|lockfile)$|\.versions\.toml$|^(?:buildSrc|build-logic)\//;
const BUILD_FILE = /(?:^|\/)build\.gradle(?:\.kts)?$/;
const LOCKFILE = /(?:^|\/)gradle\.lockfile$|^gradle\/verification-metadata\.xml$/;
const APPLIES_CHECKSTYLE = /(?:\bid|\bplugin ?[:=])[ (]{0,3}["']checkstyle["']|^[ \t]{1,20}`?checkstyle`?\r?$/m;

/** The machine's own Gradle: a wrapper would download a distribution. */
export async function gradle(files: TreeFiles, options: readonly string[]): Promise<BuildTool> {
  const paths = files.entries.map(({ path }) => path);
  const scripts: string[] = [];
  for await (const { bytes } of files.readMany(files.entries.filter(({ path }) => MANIFEST.test(path)))) {
    scripts.push(bytes.toString());
  }
  const withScript = async (session: Session, folder: string, script: string): Promise<string> => {
    await session.write(`${folder}/init.gradle`, Buffer.from(script));
    return [GRADLE, '--init-script', quote(`${folder}/init.gradle`), ...options].join(' ');
  };
  const analysis = (tasks: string, translate: (output: string) => string): AnalysisCommand => ({
    command: ['gradle', tasks, ...options].join(' '),
    line: [GRADLE, ...options, '--offline --continue', tasks].join(' '),
    translate,
  });
  const hasCheckstyle = scripts.some((text) => APPLIES_CHECKSTYLE.test(text));

  return {
    name: 'Gradle',
    buildFiles: paths.filter((path) => BUILD_FILE.test(path)),
    lockfile: paths.find((path) => LOCKFILE.test(path)) ?? null,
    compiler: analysis('testClasses', javacFindings),
    linters: hasCheckstyle ? [analysis('checkstyleMain checkstyleTest', checkstyleFindings)] : [],
    isManifest: (path) => MANIFEST.test(path),
    commandFor: (classes) => ['gradle test', ...options, ...classes.map((it) => `--tests ${quote(it)}`)].join(' '),
    install: (session, mayRunBuild) =>
      session.withScratchFolder(async (folder): Promise<StepResult> => {
        const line = await withScript(session, folder, FETCH_SCRIPT);
        if (mayRunBuild)
          return shownAs(
            'gradle testClasses',
            await session.install(`${KEEP_PROPERTIES} && ${line} fetchForTests`, {}),
          );
        // What is not in Maven Central may be in the cache already.
        const fetched = await fetchFromCentral(session, scripts.flatMap(literalCoordinates), { lenient: true });
        return fetched.ok ? shownAs('gradle --offline help', await session.step(`${line} --offline help`)) : fetched;
      }),
    declare: addToGradle,
    resolve: (session, added, module) =>
      session.withScratchFolder(async (folder): Promise<StepResult> => {
        const fetched = await fetchFromCentral(session, added, { lenient: false });
        if (!fetched.ok) return fetched;
        const env = { PACKAGES: added.map(notation).join(), MODULE: posix.join(session.root, module) };
        const line = `${await withScript(session, folder, CONFIRM_SCRIPT)} -q --offline confirmAdded`;
        return shownAs('gradle --offline dependencies', await session.step(line, { env }));
      }),
    async testLine(session, classes, scratch): Promise<string> {
      const variables = `JUNIT_REPORTS=${quote(`${scratch}/reports`)} JUNIT_CLASSES=${quote(classes.join(','))}`;
      return `${variables} ${await withScript(session, scratch, TEST_SCRIPT)} --offline --continue test`;
    },
  };
}

/** A build file is a program, so one that a model or a fork wrote gets no network. Another build fetches for it. */
async function fetchFromCentral(
  session: Session,
  wanted: readonly Coordinates[],
  { lenient }: { readonly lenient: boolean },
): Promise<StepResult> {
  const packages = [...new Set(wanted.map(notation))].slice(0, MAX_FETCHED);
  if (packages.length === 0) return { ok: true };
  return session.withScratchFolder(async (folder) => {
    await session.write(`${folder}/settings.gradle`, Buffer.from("rootProject.name = 'fetch'"));
    await session.write(`${folder}/build.gradle`, Buffer.from(CENTRAL_BUILD));
    const env = { PACKAGES: packages.join(), LENIENT: String(lenient) };
    const step = await session.install(`cd ${quote(folder)} && ${GRADLE} -q fetch`, env);
    return shownAs('gradle dependencies', step);
  });
}
