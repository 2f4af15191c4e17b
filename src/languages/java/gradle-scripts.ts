/** Compiling fetches what the compiler needs, but not what the tests or Checkstyle need only at run time. */
export const FETCH_SCRIPT = `allprojects { project ->
  project.tasks.register('fetchForTests') {
    dependsOn project.tasks.matching { it.name == 'testClasses' }
    doLast {
      project.tasks.withType(Test).each { it.classpath.files }
      project.configurations.matching { it.name in ['jacocoAgent', 'checkstyle'] }.each { it.files }
    }
  }
}`;

/** Gradle tells stale classes by content. The reports go to a new folder, and no result comes from a cache. */
export const TEST_SCRIPT = `def reportFolder = System.getenv('JUNIT_REPORTS')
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
export const CENTRAL_BUILD = `apply plugin: 'java'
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
