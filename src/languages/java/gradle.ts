import { posix } from 'node:path';
import type { TreeFiles } from '../../lib/files.ts';
import type { AnalysisCommand } from '../analysis.ts';
import type { StepResult } from '../project.ts';
import { type Session, shownAs } from '../session.ts';
import { quote } from '../shell-line.ts';
import {
  alreadyListed,
  type BuildTool,
  type Coordinates,
  type Edit,
  notation,
  parseCoordinates,
} from './build-tool.ts';
import { checkstyleFindings, javacFindings } from './output.ts';

const MAX_FETCHED_PACKAGES = 300;
const GRADLE =
  'GRADLE_USER_HOME="$HOME/.gradle" gradle --no-daemon --console=plain --project-cache-dir "$HOME/.gradle/project" -Dorg.gradle.configuration-cache=false -Porg.gradle.java.installations.auto-download=false';
/** Saves the properties for the operator's private repositories in HOME, since an offline build may read them too. */
const SAVE_PROPERTIES =
  'mkdir -p "$HOME/.gradle" && { [ -z "$REDGREEN_GRADLE_PROPERTIES" ] || cat "$REDGREEN_GRADLE_PROPERTIES" >"$HOME/.gradle/gradle.properties"; }';
const MANIFEST =
  /\.gradle(?:\.kts)?$|(?:^|\/)gradle\.(?:properties|lockfile)$|\.versions\.toml$|^(?:buildSrc|build-logic)\//;
const BUILD_FILE = /(?:^|\/)build\.gradle(?:\.kts)?$/;
const LOCKFILE = /(?:^|\/)gradle\.lockfile$|^gradle\/verification-metadata\.xml$/;
const APPLIES_CHECKSTYLE = /(?:\bid|\bplugin ?[:=])[ (]{0,3}["']checkstyle["']|^[ \t]{1,20}`?checkstyle`?\r?$/m;

/** Uses the installed Gradle, because a wrapper would download a distribution. */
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
  // Gradle reports display names. On the JUnit Platform, only its brackets tell a method's own name from one.
  const isOnPlatform = scripts.some((text) => /useJUnit(?:Platform|Jupiter)|jupiter/.test(text));
  const reportedMethod = isOnPlatform ? /^(\p{ID_Continue}+)\(\)$/u : /^(\p{ID_Continue}+)(?:\(\))?$/u;
  const hasCheckstyle = scripts.some((text) => APPLIES_CHECKSTYLE.test(text));

  return {
    name: 'Gradle',
    buildFiles: paths.filter((path) => BUILD_FILE.test(path)),
    lockfile: paths.find((path) => LOCKFILE.test(path)) ?? null,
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
            await session.install(`${SAVE_PROPERTIES} && ${line} fetchForTests`, {}),
          );
        // Ignore packages that Maven Central lacks, since they may be in the cache already.
        const fetched = await fetchFromCentral(session, scripts.flatMap(literalCoordinates), { lenient: true });
        return fetched.ok ? shownAs('gradle --offline help', await session.step(`${line} --offline help`)) : fetched;
      }),
    declare: addToGradle,
    resolve: (session, added, module) =>
      session.withScratchFolder(async (folder): Promise<StepResult> => {
        // Fetch the build's existing packages too: the check below needs them, and the sandbox has only the base
        // commit's.
        const listed = await fetchFromCentral(session, scripts.flatMap(literalCoordinates), { lenient: true });
        const fetched = listed.ok ? await fetchFromCentral(session, added, { lenient: false }) : listed;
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
  return session.withScratchFolder(async (folder) => {
    await session.write(`${folder}/settings.gradle`, Buffer.from("rootProject.name = 'fetch'"));
    await session.write(`${folder}/build.gradle`, Buffer.from(CENTRAL_BUILD));
    const env = { PACKAGES: packages.join(), LENIENT: String(lenient) };
    const step = await session.install(`cd ${quote(folder)} && ${GRADLE} -q fetch`, env);
    return shownAs('gradle dependencies', step);
  });
}

const DEPENDENCIES_BLOCK = /^dependencies ?\{[ \t]*(\r?\n)(?=([ \t]*))/gm;
const COORDINATES_LITERAL = /["']([\w.:-]{5,200})["']/g;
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

/** The packages that a build file or a version catalog spells out in one string. */
export function literalCoordinates(text: string): Coordinates[] {
  return [...text.matchAll(COORDINATES_LITERAL)].flatMap(([, literal = '']) => parseCoordinates(literal) ?? []);
}

/** Compiles, and then fetches what the tests and Checkstyle need only at run time. */
const FETCH_SCRIPT = `allprojects { project ->
  project.tasks.register('fetchForTests') {
    dependsOn project.tasks.matching { it.name == 'testClasses' }
    doLast {
      project.tasks.withType(Test).each { it.classpath.files }
      project.configurations.matching { it.name in ['jacocoAgent', 'checkstyle'] }.each { it.files }
    }
  }
}`;

/** Gradle detects stale classes by their content. The reports go to a new folder, and no result comes from a cache. */
const TEST_SCRIPT = `def reportFolder = System.getenv('JUNIT_REPORTS')
def classes = System.getenv('JUNIT_CLASSES').tokenize(',')
gradle.taskGraph.whenReady { graph ->
  graph.allTasks.findAll { it instanceof Test }.each { task ->
    def module = task.project.rootDir.toPath().relativize(task.project.projectDir.toPath())
    task.reports.junitXml.required.set(true)
    task.reports.junitXml.outputLocation.set(new File("$reportFolder/$module/build/$task.name"))
    task.outputs.upToDateWhen { false }
    task.outputs.cacheIf { false }
    task.ignoreFailures = true
    task.failFast = false
    task.filter.failOnNoMatchingTests = false
    classes.each { task.filter.includeTestsMatching(it) }
  }
}`;

/**
 * The whole of a build that only fills the cache. Each package is fetched alone and with the others, since together
 * they may settle on other versions.
 */
const CENTRAL_BUILD = `apply plugin: 'java'
repositories { mavenCentral() }
def packages = System.getenv('PACKAGES').tokenize(',')
def graphs = (packages.collect { [it] } + [packages]).unique().collectMany { group ->
  ['java-api', 'java-runtime'].collect { usage ->
    def graph = configurations.detachedConfiguration(group.collect { dependencies.create(it) } as Dependency[])
    graph.attributes.attribute(Usage.USAGE_ATTRIBUTE, objects.named(Usage, usage))
    def environment = objects.named(TargetJvmEnvironment, TargetJvmEnvironment.STANDARD_JVM)
    graph.attributes.attribute(TargetJvmEnvironment.TARGET_JVM_ENVIRONMENT_ATTRIBUTE, environment)
    graph.incoming.artifactView { lenient(System.getenv('LENIENT') == 'true') }.files
  }
}
tasks.register('fetch') {
  doLast { graphs.each { it.files } }
}`;

/** Fails unless the module has the packages, and its class paths are whole. */
const CONFIRM_SCRIPT = `def packages = System.getenv('PACKAGES').tokenize(',')
allprojects { project ->
  if (project.projectDir.canonicalFile != new File(System.getenv('MODULE')).canonicalFile) return
  project.tasks.register('confirmAdded') {
    doLast {
      def declared = project.configurations.implementation.dependencies.collect { "$it.group:$it.name:$it.version" as String }
      if (!declared.containsAll(packages)) throw new GradleException('The added line has no effect. Edit the build file.')
      project.configurations.matching { it.name ==~ /(compile|runtime|testCompile|testRuntime)Classpath/ }.each { it.files }
    }
  }
}`;
