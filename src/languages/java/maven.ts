import { posix } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import type { StepResult } from '../project.ts';
import { type Session, shownAs } from '../session.ts';
import { quote } from '../shell-line.ts';
import type { BuildTool } from './build-tool.ts';
import { DEPENDENCY_PLUGIN, listPackages, listReleases } from './maven-packages.ts';
import { checkstyleFindings, javacFindings, spotlessFindings } from './output.ts';
import { addToPom } from './pom-edit.ts';

/**
 * Sets `user.home`, since the JVM ignores HOME. Limits the JIT, since builds are short. Enlarges the stack, since on
 * the default one javac overflows unpredictably on a long chain of calls.
 */
const MVN = 'MAVEN_OPTS="-Duser.home=$HOME -XX:TieredStopAtLevel=1 -Xss16m" mvn -B';
const ALLOW_NO_TESTS = '-DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false';
const JUPITER = /jupiter|junit5|spring-boot-starter-test/;
/** `adds`, or JUnit 5's `adds(int)[1]`. JUnit 4's `adds[1]` is not selected by its method's name. */
const REPORTED_METHOD = /^(\p{ID_Continue}+)(?:$|[({])/u;
/** Without these, Maven skips the modules that depend on a failing one, may stop early, and may reuse a cached build. */
const RUN_EVERY_TEST =
  '--fail-at-end -Dmaven.test.failure.ignore=true -Dsurefire.skipAfterFailureCount=0 -Dmaven.build.cache.enabled=false';
/** Saves the mirrors in HOME, because offline Maven accepts an artifact only from the mirror that it came from. */
const SAVE_MIRRORS =
  'mkdir -p "$HOME/.m2" && { [ -z "$MAVEN_SETTINGS" ] || cat "$MAVEN_SETTINGS" >"$HOME/.m2/settings.xml"; }';
/** Surefire fetches its provider only once it has found a test class, so it is given every class and no method. */
const FETCH_TEST_PROVIDER = `test '-Dtest=*Test*#noSuchMethod,*Spec#noSuchMethod' ${ALLOW_NO_TESTS} -Dmaven.test.failure.ignore=true -Dmaven.compiler.failOnError=false`;
const FIND_REPORTS = "find . -type f -path '*/surefire-reports/*' -name 'TEST-*.xml'";
const COPY_REPORTS = `while IFS= read -r file; do mkdir -p "$to/\${file%/*}" && mv "$file" "$to/$file"; done`;

const KNOWN_LINTERS = [
  {
    prefix: 'checkstyle',
    group: 'org.apache.maven.plugins',
    artifact: 'maven-checkstyle-plugin',
    read: checkstyleFindings,
  },
  { prefix: 'spotless', group: 'com.diffplug.spotless', artifact: 'spotless-maven-plugin', read: spotlessFindings },
];
const LIST_TAGS = new Set(['plugin', 'execution', 'goal']);

const executionSchema = z.object({
  id: z
    .string()
    .regex(/^[\w.-]+$/)
    .default('default'),
  phase: z.string().optional(),
  goals: z.object({ goal: z.array(z.string()) }).catch({ goal: [] }),
});
const pluginSchema = z.object({
  artifactId: z.string().catch(''),
  configuration: z.unknown().optional(),
  executions: z.object({ execution: z.array(executionSchema) }).catch({ execution: [] }),
});
const pomSchema = z.object({
  project: z.object({
    artifactId: z.string(),
    build: z.object({ plugins: z.object({ plugin: z.array(pluginSchema) }) }).catch({ plugins: { plugin: [] } }),
  }),
});

export interface MavenLinter {
  /** As a person types it. */
  readonly shortGoal: string;
  /** The fully qualified goal, because offline Maven may be unable to look up a prefix. */
  readonly goal: string;
  translate(output: string): string;
}

/** `options` are those of the repository's own test command, such as a profile. */
export async function maven(files: TreeFiles, options: readonly string[]): Promise<BuildTool> {
  const paths = files.entries.map(({ path }) => path);
  const poms = paths.filter(isPom);
  const linters = await mavenLinters(files, poms);
  const modules = poms.map(posix.dirname);
  const isTracked = (folder: string): boolean => paths.some((path) => path.startsWith(`${folder}/`));
  const outputs = modules.map((module) => posix.join(module, 'target'));
  // Delete old output, since Maven trusts modification times and keeps the classes and reports of deleted tests.
  const stale = outputs.flatMap((folder) =>
    isTracked(folder) ? [`${folder}/classes`, `${folder}/test-classes`] : folder,
  );
  const clean = `rm -rf -- ${stale.map(quote).join(' ')}`;
  const mvn = [MVN, ...options].join(' ');
  // Surefire 2 runs a chosen class without its `@Nested` ones. Under JUnit 4, naming those would run some tests twice.
  const suffixes = (await mentions(files, poms, JUPITER)) ? ['', '$*'] : [''];
  const patternsOf = (name: string): string[] =>
    name.includes('#') ? [name] : suffixes.map((suffix) => name.replaceAll('.', '/') + suffix);
  const reportsDisplayNames = await mentions(files, poms, /usePhrasedTestCaseMethodName/);
  const selection = (classes: readonly string[]): string[] =>
    classes.length > 0 ? [quote(`-Dtest=${classes.flatMap(patternsOf).join(',')}`)] : [];

  async function install(session: Session, scripts: boolean): Promise<StepResult> {
    // Only `go-offline` knows that a sibling module need not be fetched. Neither goal runs the build's own plugins.
    const fetch = `${DEPENDENCY_PLUGIN}:${modules.length > 1 ? 'go-offline' : 'resolve'}`;
    const step = await session.install(`${SAVE_MIRRORS} && ${mvn} -q ${scripts ? FETCH_TEST_PROVIDER : fetch}`, {});
    // Run each linter once and ignore its findings, since it fetches its dependencies only when it runs.
    for (const { goal } of scripts && step.ok ? linters : [])
      await session.install(`${mvn} -q --fail-never ${goal}`, {});
    // An upgrade lists the packages with this plugin, and has no network then.
    if (scripts && step.ok) await session.install(`${mvn} -q -N ${DEPENDENCY_PLUGIN}:help`, {});
    await session.execute(clean);
    return shownAs(scripts ? 'mvn test' : `mvn ${fetch}`, step);
  }

  return {
    name: 'Maven',
    buildFiles: poms,
    lockfile: null,
    compiler: {
      command: ['mvn test-compile', ...options].join(' '),
      line: `${clean}; ${mvn} -o -q --fail-at-end test-compile`,
      translate: javacFindings,
      isBuild: true,
    },
    linters: linters.map(({ shortGoal, goal, translate }) => ({
      command: ['mvn', shortGoal, ...options].join(' '),
      line: `${mvn} -o --fail-at-end ${goal}`,
      translate,
    })),
    isManifest: (path) => isPom(path) || path.startsWith('.mvn/'),
    commandFor: (classes) => {
      const allowNoTests = classes.length > 0 && modules.length > 1 ? [ALLOW_NO_TESTS] : [];
      return ['mvn test', ...options, ...selection(joinMethods(classes)), ...allowNoTests].join(' ');
    },
    methodOf: (name) => (reportsDisplayNames ? null : (REPORTED_METHOD.exec(name)?.[1] ?? null)),
    install,
    declare: (_path, text, added) => addToPom(text, added),
    resolve: (session) => install(session, false),
    installed: async (session) => listPackages(session, mvn, await moduleFolders(files, poms)),
    releasesOf: (session, name) => listReleases(session, mvn, name),
    refresh: (session) => install(session, false),
    async testLine(_session, classes, scratch): Promise<string> {
      const test = [mvn, '-o test', RUN_EVERY_TEST, ALLOW_NO_TESTS];
      return [
        `${clean}; ${FIND_REPORTS} -delete`,
        `${[...test, ...selection(joinMethods(classes))].join(' ')}; code=$?`,
        `to=${quote(`${scratch}/reports`)}; ${FIND_REPORTS} | ${COPY_REPORTS}`,
        'exit $code',
      ].join('\n');
    },
  };
}

/** Joins the methods of each class as `x.SumTest#a+b`, the only form in which Surefire 2.12 runs them all. */
function joinMethods(names: readonly string[]): string[] {
  const byClass = Map.groupBy(names, (name) => name.split('#', 1).join(''));
  return [...byClass.values()].map((members) => members.join('+').replace(/\+[^+#]+#/g, '+'));
}

function isPom(path: string): boolean {
  return posix.basename(path) === 'pom.xml' && !/(?:^|\/)src\/(?:test|it|main)\//.test(path);
}

async function mentions(files: TreeFiles, poms: readonly string[], pattern: RegExp): Promise<boolean> {
  let isUsed = false;
  for await (const { bytes } of files.readMany(files.entries.filter(({ path }) => poms.includes(path)))) {
    isUsed ||= pattern.test(bytes.toString());
  }
  return isUsed;
}

/** The linters among the root POM's own build plugins. */
async function mavenLinters(files: TreeFiles, poms: readonly string[]): Promise<MavenLinter[]> {
  const plugins = (await readPom(files, 'pom.xml'))?.build.plugins.plugin ?? [];
  const found = KNOWN_LINTERS.flatMap((linter) => {
    const plugin = plugins.find(({ artifactId }) => artifactId === linter.artifact);
    const check = plugin && checkGoal(plugin);
    return check ? [{ ...linter, check }] : [];
  });
  const folders = await moduleFolders(files, found.length > 0 ? poms : []);
  return found.map(({ prefix, group, artifact, check, read }) => ({
    shortGoal: `${prefix}:${check}`,
    goal: `${group}:${artifact}:${check}`,
    translate: (output) => read(output, folders),
  }));
}

/**
 * Returns the goal with its execution's id, since that execution's settings apply only when it is named. Returns null
 * if it is disabled or has no settings, as the default rules would not be the project's.
 */
function checkGoal({ executions, configuration }: z.infer<typeof pluginSchema>): string | null {
  const execution = executions.execution.find(({ goals }) => goals.goal.includes('check'));
  if (execution) return execution.phase === 'none' ? null : `check@${execution.id}`;
  return configuration ? 'check' : null;
}

/** Each module's folder, by its artifact. */
async function moduleFolders(files: TreeFiles, poms: readonly string[]): Promise<Map<string, string>> {
  const folders = new Map<string, string>();
  for (const path of poms) {
    const pom = await readPom(files, path);
    if (pom) folders.set(pom.artifactId, posix.dirname(path));
  }
  return folders;
}

async function readPom(files: TreeFiles, path: string): Promise<z.infer<typeof pomSchema>['project'] | null> {
  const xml = (await files.read(path))?.toString() ?? '';
  const parser = new XMLParser({
    parseTagValue: false,
    processEntities: false,
    isArray: (name) => LIST_TAGS.has(name),
  });
  try {
    return pomSchema.parse(parser.parse(xml)).project;
  } catch {
    return null;
  }
}
