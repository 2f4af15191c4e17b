import fc from 'fast-check';
import { parseCoordinates } from '../../../src/languages/java/build-tool.ts';
import { addToGradle } from '../../../src/languages/java/gradle.ts';
import { addToPom } from '../../../src/languages/java/pom-edit.ts';
import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut } from '../repository.ts';

const sandboxes = useSandbox();
const ADDED = { group: 'org.x', artifact: 'y', version: '1.2' };
const ENTRY = '<dependency><groupId>org.x</groupId><artifactId>y</artifactId><version>1.2</version></dependency>';
const refusal = (text: string) => ({ refusal: expect.stringContaining(text) });

test.each([
  'x:y',
  'x:y:1:z',
  '-Dx:y:1',
  'x:y:LATEST',
  'x:y:1.+',
  'x:y:[1,2)',
  'x:<y>:1',
  "x:y:1'",
  'x:$y:1',
  'x..z:y:1',
  'https://x.test:1',
])('%j is no package', (text) => {
  expect(parseCoordinates(text)).toBeNull();
});

test("a POM gains the dependency in its own list, in the file's layout", () => {
  const head = [
    '<project>',
    '\t<!-- <dependencies> -->',
    `\t<dependencyManagement><dependencies>${ENTRY}</dependencies></dependencyManagement>`,
    '\t<dependencies>',
  ];
  const entry = [
    '\t\t<dependency>',
    '\t\t\t<groupId>org.x</groupId>',
    '\t\t\t<artifactId>y</artifactId>',
    '\t\t\t<version>1.2</version>',
    '\t\t</dependency>',
  ];
  const tail = ['\t</dependencies>', '</project>'];
  expect(addToPom([...head, ...tail].join('\r\n'), ADDED)).toEqual({ text: [...head, ...entry, ...tail].join('\r\n') });
});

test('whatever comments and character data hold, a POM only gains a list', () => {
  const noise = fc.array(fc.constantFrom('<dependencies>', '</dependencies>', '</project>', '<', '"', 'é', '\n'));
  fc.assert(
    fc.property(noise, (pieces) => {
      const text = pieces.join('');
      const head = `<?xml version="1.0"?><project a=">"><!--${text}--><name><![CDATA[${text}]]></name>`;
      const tail = `</project><!--${text}-->`;
      expect(addToPom(head + tail, ADDED)).toEqual({ text: `${head}<dependencies>${ENTRY}</dependencies>${tail}` });
    }),
    { seed: 1 },
  );
});

test.each([
  [`<project><dependencies>${ENTRY}</dependencies></project>`, 'lists org.x:y already'],
  ['<project><dependencies/></project>', 'no place'],
  ['<project><a></project>', 'no place'],
  ['<project><!-- </project>', 'no place'],
  [`<project>${'<a>'.repeat(200)}${'</a>'.repeat(200)}</project>`, 'no place'],
])('POM %# is refused', (text, reason) => {
  expect(addToPom(text, ADDED)).toEqual(refusal(reason));
});

test.each([
  [
    'build.gradle',
    'dependencies {\n\tapi z\n}',
    { text: "dependencies {\n\timplementation 'org.x:y:1.2'\n\tapi z\n}" },
  ],
  ['build.gradle.kts', 'dependencies {\r\n}', { text: 'dependencies {\r\n    implementation("org.x:y:1.2")\r\n}' }],
  ['build.gradle', 'buildscript {\n  dependencies {\n  }\n}', refusal('exactly one')],
  ['build.gradle', 'dependencies {\n}\ndependencies {\n}', refusal('exactly one')],
  ['build.gradle', 'dependencies {\n  api "org.x:y:1"\n}', refusal('already')],
])('%s with %j', (path, text, edit) => {
  expect(addToGradle(path, text, ADDED)).toEqual(edit);
});

test.each([
  [{ 'pom.xml': '<project></project>' }, 'org.x:y', '.', 'Write group:artifact:version'],
  [{ 'pom.xml': '<project></project>' }, 'org.x:y:1', 'docs', 'has no Maven build file'],
  [{ 'build.gradle': '', 'gradle.lockfile': '' }, 'org.x:y:1', '.', 'a person must add'],
])('%j refuses %s in %s', async (files, name, folder, reason) => {
  const { sandbox, project } = await checkOut(sandboxes, files);
  expect(await project.add?.(sandbox, [name], folder)).toMatchObject({ output: expect.stringContaining(reason) });
});

test('a package that does not resolve leaves every byte as it was', async () => {
  // This fails with or without Maven, which wants a model version before it asks any registry.
  const { sandbox, project } = await checkOut(sandboxes, { 'pom.xml': '' });
  await sh(sandbox, "printf '<project><!-- \\351 --></project>' | tee pom.xml >before");
  expect(await project.add?.(sandbox, ['org.x:y:1'], '.')).toMatchObject({ command: expect.stringContaining('mvn') });
  expect(await sh(sandbox, 'cmp before pom.xml')).toMatchObject({ exitCode: 0 });
});
