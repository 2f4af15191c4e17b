// The Groovy that Redgreen gives to Gradle. It must work from Gradle 5 on.

/**
 * Asks Maven Central in place of JCenter, which has closed, and before the plugin portal, which the operator may not
 * allow. Both of those serve Central's packages too, and Central gets ahead of no other repository.
 */
export const REPOSITORIES_SCRIPT = `def preferCentral = { repositories ->
  def central = ArtifactRepositoryContainer.MAVEN_CENTRAL_URL
  def portal = new URI(org.gradle.api.internal.artifacts.BaseRepositoryFactory.PLUGIN_PORTAL_DEFAULT_URL)
  repositories.all { repository ->
    if (!(repository instanceof MavenArtifactRepository)) return
    if (repository.name.startsWith('BintrayJCenter')) repository.url = central
    if (repository.url?.host != portal.host || repository.name.startsWith('PortalAfterCentral')) return
    repository.url = central
    repositories.maven { it.name = 'PortalAfterCentral'; it.url = portal }
  }
}
settingsEvaluated { settings ->
  def repositories = settings.pluginManagement.repositories
  if (repositories.empty) repositories.gradlePluginPortal()
  preferCentral(repositories)
}
allprojects { project ->
  preferCentral(project.buildscript.repositories)
  preferCentral(project.repositories)
}`;

/** Coverage tasks often follow the tests. They need tools of their own, and may fail a run of only a few tests. */
const IS_COVERAGE = 'it instanceof JacocoReportBase';

/** Runs all that comes before the tests, and then fetches what they and Checkstyle need only at run time. */
export const FETCH_SCRIPT = `allprojects { project ->
  project.tasks.register('fetchForTests') {
    dependsOn project.tasks.matching { it.name in ['testClasses', 'test'] }
    doLast {
      project.tasks.withType(Test).toList().each { it.classpath?.files }
      project.configurations.matching { it.canBeResolved && it.name ==~ /.*Agent|checkstyle/ }.toList().each { it.files }
    }
  }
}
gradle.taskGraph.whenReady { graph ->
  graph.allTasks.findAll { it instanceof Test || ${IS_COVERAGE} }.each { it.enabled = false }
}`;

/** Gradle detects stale classes by their content. The reports go to a new folder, and no result comes from a cache. */
export const TEST_SCRIPT = `import org.gradle.util.GradleVersion
def reportFolder = System.getenv('JUNIT_REPORTS')
def classes = System.getenv('JUNIT_CLASSES').tokenize(',')
gradle.taskGraph.whenReady { graph ->
  graph.allTasks.findAll { ${IS_COVERAGE} }.each { it.enabled = false }
  graph.allTasks.findAll { it instanceof Test }.each { task ->
    def module = task.project.rootDir.toPath().relativize(task.project.projectDir.toPath())
    def report = task.reports.junitXml
    def folder = new File("$reportFolder/$module/build/$task.name")
    if (GradleVersion.current() < GradleVersion.version('7.1')) {
      report.enabled = true
      report.destination = folder
    } else {
      report.required.set(true)
      report.outputLocation.set(folder)
    }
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
export const CENTRAL_BUILD = `import org.gradle.util.GradleVersion
apply plugin: 'java'
repositories { mavenCentral() }
def packages = System.getenv('PACKAGES').tokenize(',')
def graphs = (packages.collect { [it] } + [packages]).unique().collectMany { group ->
  ['java-api', 'java-runtime'].collect { usage ->
    def graph = configurations.detachedConfiguration(group.collect { dependencies.create(it) } as Dependency[])
    graph.attributes.attribute(Usage.USAGE_ATTRIBUTE, objects.named(Usage, usage))
    if (GradleVersion.current() >= GradleVersion.version('7.0')) {
      def type = getClass().classLoader.loadClass('org.gradle.api.attributes.java.TargetJvmEnvironment')
      graph.attributes.attribute(type.TARGET_JVM_ENVIRONMENT_ATTRIBUTE, objects.named(type, type.STANDARD_JVM))
    }
    graph.incoming.artifactView { lenient(System.getenv('LENIENT') == 'true') }.files
  }
}
tasks.register('fetch') {
  doLast { graphs.each { it.files } }
}`;

/** Fails unless the module has the packages, and its class paths are whole. */
export const CONFIRM_SCRIPT = `def packages = System.getenv('PACKAGES').tokenize(',')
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

/** Prints a line for each package of each module. With `LENIENT` off, it fails unless the class paths are whole. */
export const LIST_SCRIPT = `allprojects { project ->
  project.tasks.register('listPackages') {
    doLast {
      def module = project.rootDir.toPath().relativize(project.projectDir.toPath()).toString() ?: '.'
      project.configurations.matching { it.name ==~ /(compile|runtime|testCompile|testRuntime)Classpath/ }.toList().each { path ->
        def direct = path.allDependencies.collect { "$it.group:$it.name" as String }
        path.incoming.artifactView { lenient(System.getenv('LENIENT') == 'true') }.artifacts.each {
          def id = it.id.componentIdentifier
          if (!(id instanceof org.gradle.api.artifacts.component.ModuleComponentIdentifier)) return
          def name = "$id.group:$id.module" as String
          println(['package', name, id.version, it.file, name in direct ? module : ''].join('\\t'))
        }
      }
    }
  }
}`;

/** The whole of a build that prints each version of a package, by turning all of them down. */
export const RELEASES_BUILD = `apply plugin: 'java'
repositories { mavenCentral() }
def graph = configurations.detachedConfiguration(dependencies.create(System.getenv('PACKAGES') + ':+'))
graph.resolutionStrategy.componentSelection.all { selection ->
  println selection.candidate.version
  selection.reject('listed')
}
tasks.register('fetch') {
  doLast { graph.incoming.resolutionResult.allDependencies }
}`;
