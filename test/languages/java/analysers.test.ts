import { interpret } from '../../../src/languages/analysis.ts';
import { checkstyleFindings, javacFindings, spotlessFindings } from '../../../src/languages/java/output.ts';
import { projectOf } from '../repository.ts';

const FOLDERS = new Map([['core', 'a']]);
const plugin = (name: string, body: string) =>
  `<plugins><plugin><artifactId>${name}</artifactId>${body}</plugin></plugins>`;
const pom = (build: string) => ({ 'pom.xml': `<project><artifactId>x</artifactId><build>${build}</build></project>` });
const CHECK = '<executions><execution><id>style</id><goals><goal>check</goal></goals></execution></executions>';
const SETTINGS = '<configuration><java/></configuration>';

test.each([
  [pom(''), {}, ['mvn test-compile']],
  [pom(plugin('maven-checkstyle-plugin', CHECK)), {}, ['mvn test-compile', 'mvn checkstyle:check@style']],
  [pom(plugin('spotless-maven-plugin', SETTINGS)), {}, ['mvn test-compile', 'mvn spotless:check']],
  [pom(plugin('maven-checkstyle-plugin', '')), {}, ['mvn test-compile']],
  [pom(`<pluginManagement>${plugin('maven-checkstyle-plugin', CHECK)}</pluginManagement>`), {}, ['mvn test-compile']],
  [pom(plugin('maven-checkstyle-plugin', CHECK)), { lint: 'a', typecheck: 'b' }, ['b', 'a']],
  [pom(''), { test: 'make test', typecheck: 'b' }, ['mvn test-compile', 'b']],
  [{ 'build.gradle': "plugins { id 'java' }" }, {}, ['gradle testClasses']],
  [
    { 'build.gradle.kts': 'plugins {\r\n  checkstyle\r\n}' },
    {},
    ['gradle testClasses', 'gradle checkstyleMain checkstyleTest'],
  ],
])('build %# has its analysers', async (files, settings, commands) => {
  expect((await projectOf(files, settings)).analysers.map(({ command }) => command)).toEqual(commands);
});

test.each([
  [
    'javac under Maven',
    javacFindings('[WARNING] a/B.java:[1,1] old\n[ERROR] a/A.java:[3,9] bad\n[ERROR] a/A.java:[3,9] bad'),
    3,
  ],
  ['javac under Gradle', javacFindings('a/A.java:3: error: bad\n* What went wrong:\n  a/A.java:3: error: bad'), 3],
  [
    'Checkstyle under Maven',
    checkstyleFindings(
      '[INFO] --- c:3:check (style) @ core ---\n[WARNING] A.java:[3] (blocks) NeedBraces: bad',
      FOLDERS,
    ),
    3,
  ],
  [
    'Checkstyle under Gradle',
    checkstyleFindings('[ant:checkstyle] [WARN] a/B.java:1: old\n[ant:checkstyle] [ERROR] a/A.java:3:1: bad'),
    3,
  ],
  [
    'Spotless',
    spotlessFindings(
      '[ERROR] Failed to execute goal s on project core: The following files had format violations:\n[ERROR]     A.java\n[ERROR]         @@ -1 +1 @@',
      FOLDERS,
    ),
    1,
  ],
])('%s gives each error once, with its path from the root', (_name, findings, line) => {
  expect(interpret(1, findings)).toMatchObject({ status: 'done', errors: [{ path: 'a/A.java', line }] });
});

test('a build that fails before it compiles has no result, and says why', () => {
  expect(interpret(1, javacFindings('[ERROR] Non-parseable POM'))).toEqual({
    status: 'broken',
    output: expect.stringContaining('Non-parseable POM'),
  });
});
