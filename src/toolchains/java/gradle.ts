import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';
import type { BuildTool } from './build-tool.ts';

const GRADLE =
  'GRADLE_USER_HOME="$HOME/.gradle" gradle --no-daemon --console=plain --project-cache-dir "$HOME/.gradle/project" -Dorg.gradle.configuration-cache=false -Porg.gradle.java.installations.auto-download=false';
const MANIFEST =
  /\.gradle(?:\.kts)?$|(?:^|\/)gradle\.(?:properties|lockfile)$|\.versions\.toml$|^(?:buildSrc|build-logic)\//;

/** Compiling fetches what the compiler needs, but not what the tests need only at run time. */
const FETCH_SCRIPT = `allprojects { project ->
  project.tasks.register('fetchForTests') {
    dependsOn project.tasks.matching { it.name == 'testClasses' }
    doLast {
      project.tasks.withType(Test).each { it.classpath.files }
      project.configurations.matching { it.name == 'jacocoAgent' }.each { it.files }
    }
  }
}`;

/** Gradle tells stale classes by content. The reports go to a new folder, and no result comes from a cache. */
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

/** The machine's own Gradle: a wrapper would download a distribution. */
export function gradle(options: readonly string[]): BuildTool {
  const withScript = async (session: Session, folder: string, script: string): Promise<string> => {
    await session.write(`${folder}/init.gradle`, Buffer.from(script));
    return [GRADLE, '--init-script', quote(`${folder}/init.gradle`), ...options].join(' ');
  };
  return {
    name: 'Gradle',
    isManifest: (path) => MANIFEST.test(path),
    commandFor: (classes) => ['gradle test', ...options, ...classes.map((it) => `--tests ${quote(it)}`)].join(' '),
    install: (session, scripts) =>
      session.withScratchFolder(async (folder): Promise<StepResult> => {
        const line = await withScript(session, folder, FETCH_SCRIPT);
        // A build file is a program, so with scripts off it gets no network, and must make do with what base fetched.
        const step = await (scripts
          ? session.install(`${line} fetchForTests`, {})
          : session.step(`${line} --offline help`));
        return step.ok ? step : { ...step, command: scripts ? 'gradle testClasses' : 'gradle --offline help' };
      }),
    async testLine(session, classes, scratch): Promise<string> {
      const variables = `JUNIT_REPORTS=${quote(`${scratch}/reports`)} JUNIT_CLASSES=${quote(classes.join(','))}`;
      return `${variables} ${await withScript(session, scratch, TEST_SCRIPT)} --offline --continue test`;
    },
  };
}
