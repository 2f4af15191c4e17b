import fc from 'fast-check';
import { declarationsOf } from '../../src/languages/java/declared.ts';
import { chooseRelease } from '../../src/languages/java/upgrade.ts';
import { edited, readTexts } from '../../src/languages/manifest-texts.ts';
import { pinsToAdd, rangesOf } from '../../src/languages/python/declared.ts';
import { raisedRequirements } from '../../src/languages/python/installed.ts';
import { pinsOf } from '../../src/languages/python/manifests.ts';
import { admits, compareReleases, movedRange } from '../../src/languages/version-range.ts';
import { type Files, projectOf, treeOf } from './repository.ts';

const textsOf = (files: Files) => readTexts(treeOf(files), () => true);

describe('a range', () => {
  test.each([
    ['==1.4.2', '2', '==2.5.3'],
    ['1.4.2', '2', '2.5.3'],
    ['== 1.*', '2', '== 2.*'],
    ['~=1.0', '2', '~=2.5'],
    ['~=1.0', '2.5.3', '~=2.5,>=2.5.3'],
    ['^1.4', '2', '^2.5'],
    ['^1.4', '2.5.3', '^2.5.3'],
    ['>=1.1, <2.0, !=1.3', 'latest', '>=2.5.3, <3.0, !=1.3'],
    ['>1,<4', '2', '>=2.5.3,<4'],
    ['<2', '2', '>=2.5.3,<3'],
    ['^0.9 || ^1.0', '2', '^2.5'],
    ['*', '2', '>=2.5.3'],
  ])('%s moves for %s to %s', (range, wanted, expected) => {
    expect(movedRange(range, { from: '1.4.2', to: '2.5.3', wanted })).toBe(expected);
  });

  test('that was moved admits the new version, and no longer the old one', () => {
    const version = fc.array(fc.nat(3), { minLength: 3, maxLength: 3 }).map((parts) => parts.join('.'));
    const operator = fc.constantFrom('', '==', '=', '^', '~', '~=', '>=', '<=');
    const range = fc.tuple(version, version, operator, fc.integer({ min: 2, max: 3 }), fc.constantFrom('==', '^'));
    fc.assert(
      fc.property(range, ([from, to, sign, length, bare]) => {
        const written = sign + from.split('.', length).join('.');
        fc.pre(compareReleases(from, to) < 0 && admits(written, from, bare));
        const moved = movedRange(written, { from, to, wanted: 'latest' }, bare);
        expect([admits(moved, to, bare), admits(moved, from, bare)]).toEqual([true, false]);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

describe('Python', () => {
  test.each([
    ['requirements.txt', '\uFEFFA_b[x]§ ; os_name == "posix"  # a-b==1\r\na-b-c==1\r\n', '>=1, <2'],
    ['requirements.txt', 'c\na.b§\n', ''],
    [
      'pyproject.toml',
      '[project]\nkeywords = ["a-b"]\ndependencies = ["a-b (§)"]\n[build-system]\nrequires = ["a-b>=1"]',
      '~=1.0',
    ],
    ['pyproject.toml', '[tool.poetry]\nversion = "1"\n[tool.poetry.dependencies.A_B]\nversion = "§"', '^1'],
    ['Pipfile', '[dev-packages]\nc = {version = "==1"}\n"a.b" = {extras = ["x"], version = "§"}', '*'],
    ['setup.cfg', '[metadata]\nkeywords = a-b\n[options]\ninstall_requires =\n  a-b§\n', '==1'],
    ['setup.py', '# "a-b<1"\nsetup(keywords=["a-b"], install_requires=["a-b§"])', ''],
  ])('%s has the range of a package, and not its other mentions', async (path, template, range) => {
    const [file] = await textsOf({ [path]: template.replace('§', range) });
    expect(edited(rangesOf(file, 'a-b').map((span) => ({ span, text: '§' })))).toMatchObject([{ text: template }]);
  });

  test('a compiled file gains the packages that are new', async () => {
    const [file] = await textsOf({ 'requirements.txt': '# by pip-compile\nb==1\n    # via x' });
    const packages = ['a', 'b', 'c'].map((name) => ({ name, version: '2' }));
    expect(edited(pinsToAdd(file, packages))[0].text).toBe('# by pip-compile\na==2\nb==1\n    # via x\nc==2\n');
  });

  test("a change's install takes the version at which a raised range starts", () => {
    const installed = new Map(['a', 'b'].map((name) => [name, { name, version: '1.5', location: '', metadata: '' }]));
    expect(raisedRequirements(['a>=2.1,<3', 'a~=2.0', 'b>=1', 'c>=9'], installed)).toEqual({
      requirements: ['a~=2.0', 'a>=2.1,<3'],
      constraints: ['a==2.1.*'],
    });
  });

  test('a package that uv locked for several Pythons is pinned for each', () => {
    const entry = (version: string, sign: string) =>
      `[[package]]\nname = "a"\nversion = "${version}"\nresolution-markers = ["python_version ${sign} '3.9'"]\n`;
    expect(pinsOf(entry('1', '<') + entry('2', '>='))).toEqual([
      "a==1 ; (python_version < '3.9')",
      "a==2 ; (python_version >= '3.9')",
    ]);
  });
});

describe('Java', () => {
  const dependency = (version: string) =>
    `<dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>${version}</version></dependency></dependencies>`;
  const BUILDS: Files[] = [
    {
      'pom.xml': `<project><properties><v> § </v></properties><build><plugins><plugin>${dependency('1.0')}</plugin></plugins></build></project>`,
      'a/pom.xml': `<project><dependencyManagement>${dependency(`\${v}`)}</dependencyManagement></project>`,
      'b/pom.xml': '<project><properties><v>1.0</v></properties></project>',
    },
    {
      'build.gradle': `api "g:a:$aVersion"\napi project(':g:a')`,
      'gradle.properties': 'version=1.0\r\naVersion = §\r\n',
    },
    { 'build.gradle': "api group: 'g', name: 'a', version: '§'\napi 'g:b:1.+'" },
    {
      'build.gradle': '',
      'gradle/libs.versions.toml':
        '[versions]\nx-a = "1.0"\na = "§"\n[libraries]\na = { module = "g:a", version.ref = "a" }',
    },
  ];
  const at = (build: Files, version: string) =>
    Object.fromEntries(Object.entries(build).map(([path, text]) => [path, text.replace('§', version)]));

  test.each(BUILDS)('a version is found where it is defined, and is no part of the harness', async (build) => {
    const spans = declarationsOf(await textsOf(at(build, '1.0'))).map(({ span }) => ({ span, text: '2.0' }));
    const after = { ...at(build, '1.0'), ...Object.fromEntries(edited(spans).map(({ path, text }) => [path, text])) };
    expect(after).toEqual(at(build, '2.0'));
    expect(await (await projectOf(after)).harnessChanges(treeOf(at(build, '1.0')), treeOf(after))).toEqual([]);
  });

  test.each([
    ['latest', '1.0', '2.10'],
    ['1', '1.0-jre', '1.9-jre'],
    ['3', '1.0', undefined],
    ['3.0-M1', '1.0', '3.0-M1'],
  ])('%s after %s is %s', (wanted, current, expected) => {
    const versions = ['20030203.000550', '1.9-jre', '1.10-android', '2.10', '2.9', '3.0-M1'];
    expect(chooseRelease(versions, wanted, current)).toBe(expected);
  });
});

test.each([
  ['py-a', { 'b.py': '', 'requirements.txt': 'py_a @ git+https://example.test/a', 'a/__init__.py': '' }, 2],
  ['a', { 'b.py': '', 'pyproject.toml': '[tool.uv]\noverride-dependencies = ["a==1", "b==1"]' }, 1],
  ['x.test/a', { 'go.mod': 'module m\nreplace (\n x.test/a/v2 => ./a\n x.test/b => ./b\n)' }, 1],
  ['a', { 'Cargo.toml': '[dependencies]\na = "2"\n[patch.crates-io]\na = { path = "a" }\nb = { path = "b" }' }, 1],
  ['org.x:a', { 'pom.xml': '<project/>', 'src/main/java/org/x/A.java': '', 'src/main/java/org/y/A.java': '' }, 1],
])('what could take the place of %s is listed', async (name, files, count) => {
  expect(await (await projectOf(files)).upgraderFor('.').substitutions(treeOf(files), name)).toHaveLength(count);
});
