import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut } from '../repository.ts';

const sandboxes = useSandbox({ hostEnv: process.env });

const coordinates = (name: string) => `<groupId>x</groupId><artifactId>${name}</artifactId><version>1</version>`;
const pom = (body: string) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
const child = (name: string, body = '') =>
  pom(`<parent>${coordinates('all')}</parent><artifactId>${name}</artifactId>${body}`);
const testClass = (name: string, body: string) =>
  `package x; public class ${name} { @org.junit.Test public void works() { ${body} } }`;

const PARENT = pom(`${coordinates('all')}<packaging>pom</packaging>
  <modules><module>a</module><module>b</module></modules>
  <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
  </dependencies>
  <build><plugins>
    <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
    <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version></plugin>
  </plugins></build>`);

test('two modules are tested and analysed offline, and a deleted class leaves nothing behind', async () => {
  const { sandbox, project, write } = await checkOut(sandboxes, {
    'pom.xml': PARENT,
    'a/pom.xml': child('a'),
    'a/src/main/java/x/Sum.java': 'package x; public class Sum { static int of() { return 1; } }',
    'a/src/test/java/x/SumTest.java': testClass(
      'SumTest',
      'int got = Sum.of(); Object list = java.util.Arrays.asList("a"); org.junit.Assert.assertEquals(2, got);',
    ),
    'b/pom.xml': child('b', `<dependencies><dependency>${coordinates('a')}</dependency></dependencies>`),
    'b/src/test/java/x/UseTest.java': testClass('UseTest', 'Sum.of();'),
  });
  expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });

  const run = await project.runTests(sandbox);
  expect(run).toMatchObject({ exitCode: 1, failureType: 'assertion', loadFailures: [] });
  expect(run.tests.map(({ id, status }) => [id, status])).toEqual([
    ['a/src/test/java/x/SumTest.java > SumTest > works', 'failed'],
    ['b/src/test/java/x/UseTest.java > UseTest > works', 'passed'],
  ]);

  expect(await project.add?.(sandbox, ['org.opentest4j:opentest4j:1.3.0'], 'a')).toEqual({ ok: true });
  await write({ 'a/src/test/java/x/Odd.java': 'class Odd { org.opentest4j.ValueWrapper added;\nint n = ""; }' });
  expect(await project.analysers[0]?.run(sandbox)).toMatchObject({
    errors: [{ path: 'a/src/test/java/x/Odd.java', line: 2, message: expect.stringContaining('incompatible types') }],
  });

  await sh(sandbox, 'rm -r a/src/main a/src/test/java/x/Odd.java');
  expect(await project.runTests(sandbox, ['a/src/test/java/x/SumTest.java'])).toMatchObject({
    tests: [],
    loadFailures: [{ file: 'a/src/test/java/x/SumTest.java', type: 'import' }],
  });
}, 600_000);
