import type { TreeFiles } from '../../lib/files.ts';
import { asWritten } from '../analysis.ts';
import type { Commands, Toolchain, Tooling } from '../language.ts';
import { withCure } from '../session.ts';
import { parseLine } from '../shell-line.ts';
import { exitCodeSuite } from '../suites.ts';
import { digest, digestFiles } from '../trees.ts';
import type { BuildTool } from './build-tool.ts';
import { add } from './build-tool.ts';
import { dependencyChanges, harnessChanges, installRules } from './changes.ts';
import { gradle } from './gradle.ts';
import { findGradleRegistries } from './gradle-registries.ts';
import { findJava } from './host.ts';
import { maven } from './maven.ts';
import { findMavenRegistries } from './maven-registries.ts';
import { cureFor } from './output.ts';
import { junitSuite, naming } from './suite.ts';

const MAVEN_PROGRAM = /^(?:mvn|\.\/mvnw)$/;
const GRADLE_PROGRAM = /^(?:gradle|\.\/gradlew)$/;
/** The options that are known to stand alone, without a value in the next word. */
const OPTION = /^(?:-[DP].+|-[BqoeU]|-ntp|--[\w-]+=.*|--(?:batch-mode|quiet|offline|no-daemon|stacktrace))$/;

export const tooling: Tooling = {
  detect: detectJava,
  host: { findPrograms: findJava, registryFinders: [findMavenRegistries, findGradleRegistries] },
  scriptsOff: {},
  installRules,
};

/** Detects a repository with a Maven or Gradle build in its root. One with both is Maven's, unless `test` calls Gradle. */
async function detectJava(files: TreeFiles, { test, lint, typecheck }: Commands): Promise<Toolchain | null> {
  const paths = files.entries.map(({ path }) => path);
  const hasGradle = paths.some((path) => /^(?:build|settings)\.gradle(?:\.kts)?$/.test(path));
  const isMaven = paths.includes('pom.xml') && !(hasGradle && /\bgradlew?\b/.test(test ?? ''));
  if (!isMaven && !hasGradle) return null;
  const options = test === null ? [] : optionsOf(test, isMaven ? MAVEN_PROGRAM : GRADLE_PROGRAM);
  const tool: BuildTool = await (isMaven ? maven : gradle)(files, options ?? []);
  return {
    ...naming,
    description: `Java (${tool.name})`,
    suite: test !== null && !options ? exitCodeSuite(test) : junitSuite(tool),
    analysers: [
      ...(lint === null ? tool.linters : [asWritten(lint)]),
      typecheck === null ? tool.compiler : asWritten(typecheck),
    ],
    dependencyFolders: [],
    programFolders: [],
    install: async (session, { scripts }) => withCure(await tool.install(session, scripts), cureFor),
    add: async (session, packages) => withCure(await add(tool, session, packages, '.'), cureFor),
    addTo: async (session, packages, folder) => withCure(await add(tool, session, packages, folder), cureFor),
    environmentKey: async (tree) => digest(tool.name, options, digestFiles(tree, tool.isManifest)),
    isPlainInstall: () => false,
    harnessChanges: (before, after) => harnessChanges(tool, before, after),
    dependencyChanges: (before, after) => dependencyChanges(tool, before, after),
  };
}

/** Null unless the command is one call of the build tool, or its wrapper, for the goal `test`. */
function optionsOf(command: string, program: RegExp): string[] | null {
  const [[first, ...words] = [], ...others] = parseLine(command) ?? [];
  const goals = words.filter(({ text }) => !OPTION.test(text) && text !== 'clean').map(({ text }) => text);
  if (others.length > 0 || !program.test(first?.text ?? '') || goals.join() !== 'test') return null;
  return words.filter(({ text }) => OPTION.test(text)).map(({ raw }) => raw);
}
