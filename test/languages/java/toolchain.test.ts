import { compileFailures, remedyFor } from '../../../src/languages/java/output.ts';
import { readReports, withLog } from '../../../src/languages/java/suite.ts';
import { projectOf, treeOf } from '../repository.ts';

const SUM_TEST = 'src/test/java/org/x/SumTest.java';
const pom = (body = '') => ({ 'pom.xml': `<project>${body}</project>` });

test.each([
  [pom(), {}, 'mvn test -Dtest=org/x/SumTest'],
  [pom(), { test: './mvnw -Pfast clean test' }, 'mvn test -Pfast -Dtest=org/x/SumTest'],
  [pom('<artifactId>junit-jupiter</artifactId>'), {}, "mvn test '-Dtest=org/x/SumTest,org/x/SumTest$*'"],
  [pom(), { test: 'mvn verify' }, 'mvn verify'],
  [pom(), { test: 'chmod +x ./mvnw && A=1 sh ./mvnw verify' }, 'chmod +x ./mvnw && A=1 mvn verify'],
  [{ 'build.gradle': '' }, { test: './gradlew check' }, 'gradle check'],
  [{ 'build.gradle.kts': '' }, {}, 'gradle test --tests org.x.SumTest'],
])('%j with %j runs one class as `%s`', async (files, settings, command) => {
  expect((await projectOf(files, settings)).commandFor([SUM_TEST])).toBe(command);
});

test('the source set decides what is a test', async () => {
  const project = await projectOf(pom());
  const paths = [SUM_TEST, 'src/test/java/Util.java', 'src/main/java/spec/LoadTest.java'];
  expect(paths.filter(project.isRunnableTest)).toEqual([SUM_TEST]);
  expect(paths.filter(project.isSource)).toEqual(['src/main/java/spec/LoadTest.java']);
});

test('a dependency is no change to the harness, and a property that skips tests is', async () => {
  const project = await projectOf(pom());
  const before = treeOf(pom());
  const added = treeOf(pom('<dependencies><dependency><artifactId>x</artifactId></dependency></dependencies>'));
  expect(await project.dependencyChanges(before, added)).toEqual([
    { path: 'pom.xml', text: 'Adds or changes "dependency x".' },
  ]);
  expect(await project.harnessChanges(before, added)).toEqual([]);
  expect(await project.harnessChanges(before, treeOf(pom('<skipTests>true</skipTests>')))).toEqual(['pom.xml']);
});

test.each([
  [`[ERROR] ${SUM_TEST}:[3,9] cannot find symbol\r\n  symbol:   method sum()`, 'import'],
  [`${SUM_TEST}:3: error: package org.y does not exist`, 'import'],
  [`[ERROR] ${SUM_TEST}:[3,9] ';' expected`, 'syntax'],
  ["[ERROR] my app/A.java:[3,9] ';' expected", 'syntax', 'my app/A.java'],
  ['my app/A.java:3: error: cannot find symbol', 'import', 'my app/A.java'],
])('the compiler error %j is of type %s', (output, type, file = SUM_TEST) => {
  expect(compileFailures(output)).toMatchObject([{ file, type }]);
});

test("a report's class is looked for in the report's own module", () => {
  const xml = '<testsuite><testcase classname="org.x.SumTest$Inner" name="adds[Box@1b2c3d4e]"/></testsuite>';
  const { tests } = readReports(`\0./b/target/surefire-reports/TEST-a.xml\0${xml}`, [`a/${SUM_TEST}`, `b/${SUM_TEST}`]);
  expect(tests).toMatchObject([{ file: `b/${SUM_TEST}`, titles: ['SumTest$Inner', 'adds[Box]'], status: 'passed' }]);
});

const REFER = 'Please refer to target/surefire-reports for the individual test results.';

test.each([
  ['[ERROR] There was a timeout or other error in the fork', 0, true],
  ['[ERROR] There was a timeout in the fork', 0, true],
  ['[ERROR] There was an error in the forked process', 0, true],
  [`[INFO] b ........ SKIPPED\n[ERROR] There are test failures.\n${REFER}`, 1, true],
  [`[ERROR] Failed to execute goal\n${REFER}`, 1, false],
])('after %j and exit code %d, that tests are missing is %s', (log, exitCode, isPartial) => {
  const tests = [{ file: SUM_TEST, titles: ['adds'], status: 'failed' as const, message: '' }];
  expect(withLog({ tests, loadFailures: [] }, log, exitCode).isPartial).toBe(isPartial);
});

test('a report that was cut off fails the run', () => {
  expect(readReports('\0./TEST-a.xml\0<testsuite><testcase', []).loadFailures).toHaveLength(1);
});

test.each([
  ["Plugin [id: 'a.b', version: '1'] was not found in any of the following sources", 'AGENT_EGRESS_ALLOW'],
  ['Spring Boot plugin requires Gradle 8.x (8.14 or later)', '`runtimes.gradle`'],
  ['RequireJavaVersion failed: Detected JDK version 17 (JAVA_HOME=/opt/jdk)', 'another version of the JDK'],
  ['error: release version 21 not supported', '`runtimes.java` to 21'],
])('%j has a remedy', (output, remedy) => {
  expect(remedyFor(output)).toContain(remedy);
});
