import type { TreeFiles } from '../../lib/files.ts';
import { type AnalysisCommand, asWritten } from '../analysis.ts';
import type { Commands, Toolchain, Tooling } from '../language.ts';
import { withRemedy } from '../session.ts';
import { parseLine } from '../shell-line.ts';
import { exitCodeSuite } from '../suites.ts';
import { hashFiles, hashOf } from '../trees.ts';
import type { BuildTool } from './build-tool.ts';
import { add } from './build-tool.ts';
import { dependencyChanges, harnessChanges, installRules } from './changes.ts';
import { gradle } from './gradle.ts';
import { findJava } from './host.ts';
import { maven } from './maven.ts';
import { remedyFor } from './output.ts';
import { findGradleRegistries, findMavenRegistries } from './registries.ts';
import { junitSuite, naming } from './suite.ts';
import { javaUpgrader } from './upgrade.ts';

/** The options that are known to stand alone, without a value in the next word. */
const OPTION = /^(?:-[DP].+|-[BqoeU]|-ntp|--[\w-]+=.*|--(?:batch-mode|quiet|offline|no-daemon|stacktrace))$/;

export const tooling: Tooling = {
  detect: detectJava,
  host: {
    findPrograms: findJava,
    registryFinders: [findMavenRegistries, findGradleRegistries],
    ignoredImageVariables: ['MAVEN_CONFIG', 'GRADLE_USER_HOME'],
  },
  scriptsOff: {},
  installRules,
};

/**
 * Detects a repository with a Maven or Gradle build in its root. One with both is Maven's, unless `test` calls Gradle.
 */
async function detectJava(files: TreeFiles, settings: Commands): Promise<Toolchain | null> {
  const { test, typecheck } = settings;
  const paths = files.entries.map(({ path }) => path);
  const hasGradle = paths.some((path) => /^(?:build|settings)\.gradle(?:\.kts)?$/.test(path));
  const isMaven = paths.includes('pom.xml') && !(hasGradle && /\bgradlew?\b/.test(test ?? ''));
  if (!isMaven && !hasGradle) return null;
  const options = test === null ? [] : optionsOf(test, isMaven ? 'mvn' : 'gradle');
  const tool: BuildTool = await (isMaven ? maven : gradle)(files, options ?? []);
  const isCustom = test !== null && !options;
  return {
    ...naming,
    description: `Java (${tool.name})`,
    runtimes: ['java', isMaven ? 'maven' : 'gradle'],
    suite: isCustom ? exitCodeSuite(test) : junitSuite(tool),
    // Both the tool's own test run and the default type check compile everything.
    build: isCustom && typecheck !== null ? tool.compiler : null,
    analysers: analysersOf(tool, settings),
    dependencyFolders: [],
    programFolders: [],
    install: async (session, { scripts }) => withRemedy(await tool.install(session, scripts), remedyFor),
    add: async (session, packages) => withRemedy(await add(tool, session, packages, '.'), remedyFor),
    addTo: async (session, packages, folder) => withRemedy(await add(tool, session, packages, folder), remedyFor),
    upgrader: javaUpgrader(files, tool),
    environmentKey: async (tree) => hashOf('java', tool.name, options, hashFiles(tree, tool.isManifest)),
    isPlainInstall: () => false,
    harnessChanges: (before, after) => harnessChanges(tool, before, after),
    dependencyChanges: (before, after) => dependencyChanges(tool, before, after),
  };
}

function analysersOf({ compiler, linters }: BuildTool, { lint, typecheck }: Commands): AnalysisCommand[] {
  return [typecheck === null ? compiler : asWritten(typecheck), ...(lint === null ? linters : [asWritten(lint)])];
}

/** Returns null unless the command is one call of the build tool for the goal `test`. */
function optionsOf(command: string, program: string): string[] | null {
  const [[first, ...words] = [], ...others] = parseLine(command) ?? [];
  const goals = words.filter(({ text }) => !OPTION.test(text) && text !== 'clean').map(({ text }) => text);
  if (others.length > 0 || first?.text !== program || goals.join() !== 'test') return null;
  return words.filter(({ text }) => OPTION.test(text)).map(({ raw }) => raw);
}
