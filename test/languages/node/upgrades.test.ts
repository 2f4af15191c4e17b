import fc from 'fast-check';
import semver from 'semver';
import { withoutNewAddresses } from '../../../src/languages/node/deno-upgrader.ts';
import { declarationsOf, restyled, writeRanges } from '../../../src/languages/node/ranges.ts';
import { substitutions } from '../../../src/languages/node/substitutions.ts';
import { canonicalName } from '../../../src/languages/node/upgrader.ts';
import { withoutEarlier, withRangesAt } from '../../../src/languages/node/yarn-lockfile.ts';
import { releasesBetween } from '../../../src/stages/measurements/upgrade/changelog.ts';
import { dueTargets } from '../../../src/stages/measurements/upgrade/targets.ts';
import { compareVersions, movement, otherMoves } from '../../../src/stages/measurements/upgrade/versions.ts';
import { manifest, treeOf } from '../repository.ts';

const copy = (id, ...usedBy) => ({ name: id.split('@')[0], version: id.split('@')[1], location: '', usedBy });

test.each([
  ['4.1.0', false, '5.2.3'],
  ['~4.1.0', false, '~5.2.3'],
  ['^4', false, '^5'],
  ['4.x', false, '5.x'],
  ['>= 4.0.0-beta.1', false, '>= 5.2.3'],
  ['*', false, '*'],
  ['>=3 <5', false, '^5.2.3'],
  ['>=4', true, '>=4'],
  ['^3 || ^4', true, '^3 || ^4 || ^5.2.3'],
])('the range %s keeps its style', (range, isPeer, expected) => {
  expect(restyled({ range, isPeer }, '5.2.3')).toBe(expected);
});

test('a rewritten range admits the version, and versions are ordered as semver orders them', () => {
  const version = fc
    .tuple(fc.nat(11), fc.nat(2), fc.nat(2), fc.constantFrom('', '-beta.2', '-beta.10', '-rc.1'))
    .map(([a, b, c, rest]) => `${a}.${b}.${c}${rest}`);
  const property = fc.property(
    version,
    version,
    fc.constantFrom('', '^', '~', '>=', '<', '='),
    (old, next, operator) => {
      expect(semver.satisfies(next, restyled({ range: operator + old, isPeer: false }, next))).toBe(true);
      expect(Math.sign(compareVersions(old, next)) || 0).toBe(semver.compare(old, next));
    },
  );
  fc.assert(property, { seed: 20, numRuns: 60 });
  expect(['2.0.0.post1', '2.0.0', '2.0.0rc1', '1.9'].sort(compareVersions)).toEqual([
    '1.9',
    '2.0.0rc1',
    '2.0.0',
    '2.0.0.post1',
  ]);
});

test('ranges are rewritten in place, in manifests, catalogs and overrides, and an alias is left', async () => {
  const files = {
    'package.json':
      '\uFEFF{\r\n\t"devDependencies": {"ms":  "1.0.0", "old": "npm:ms@1.0.0"},\r\n\t"resolutions": {"ms": "~1.0.0"}\r\n}',
    'a/package.json': '{"dependencies": {"ms": "catalog:"}}',
    'b/package.json': '{"ms',
    'pnpm-workspace.yaml': "catalog:\n  ms: '^1.0.0' # Why.\n",
  };
  const written = {};
  const session = {
    read: async (path) => files[path],
    write: async (path, bytes) => Object.assign(written, { [path]: String(bytes) }),
  };
  await writeRanges(session, await declarationsOf(session, ['.', 'a', 'b'], 'ms'), (it) => restyled(it, '10.1.0'));
  expect(written).toEqual({
    'package.json': files['package.json'].replace('"1.0.0"', '"10.1.0"').replace('~1.0.0', '~10.1.0'),
    'pnpm-workspace.yaml': "catalog:\n  ms: '^10.1.0' # Why.\n",
  });
});

test("ranges move between the entries of Yarn's lockfiles", () => {
  const classic = 'ms@2.1.2:\r\n  version "2.1.2"\r\n\r\nms@2.0.0, ms@^2.0.0:\r\n  version "2.0.0"\r\n';
  expect(withRangesAt(classic, 'ms', '2.1.2', ['^2.0.0', '>= 2'])).toBe(
    'ms@2.1.2, ms@^2.0.0, "ms@>= 2":\r\n  version "2.1.2"\r\n\r\nms@2.0.0:\r\n  version "2.0.0"\r\n',
  );
  const kept = '__metadata:\n  version: 8\n\n"@a/b@npm:^1.0.0":\n  version: 1.0.0\n\n';
  expect(withoutEarlier(`${kept}"@a/b@npm:^2.0.0, @a/b@npm:~2.0.0":\n  version: 2.0.0\n`, '@a/b', '2.0.1')).toBe(kept);
});

test("Deno's lockfile gains no address", () => {
  const lockfile = (field) => `{"npm": {"ms@2.1.3": {\n  "integrity": "a"${field}\n}}}`;
  expect(withoutNewAddresses(lockfile(',\n  "tarball": "https://mirror.test/ms.tgz"'), '{}')).toBe(lockfile(''));
});

test('whatever could stand in for a package is listed, and nothing about a package of a similar name', async () => {
  const files = {
    ...manifest({
      dependencies: { ms: 'file:vendor/ms', old: 'npm:ms@1', terms: 'npm:forms@1' },
      devDependencies: { ms: '^2.0.0' },
      overrides: { debug: { ms: '1.0.0' }, msw: '1.0.0' },
      resolutions: { '**/ms': '1.0.0' },
    }),
    'pnpm-workspace.yaml': 'patchedDependencies:\n  ms@2.1.3: fixes/a.diff\n',
    'patches/ms+2.1.3.patch': '',
    'patches/msw+1.0.0.patch': '',
    'src/node_modules/ms/index.js': '',
  };
  expect((await substitutions(treeOf(files), 'ms')).map((line) => line.replace(/ is .*|: the file.*/, ''))).toEqual([
    'package.json: overrides.debug.ms',
    'package.json: resolutions.**/ms',
    'package.json: dependencies.ms',
    'package.json: dependencies.old',
    'pnpm-workspace.yaml: patchedDependencies.ms@2.1.3',
    'patches/ms+2.1.3.patch',
    'src/node_modules/ms/index.js',
  ]);
});

test.each([
  ['ms', 'v2.x', '.', [{ name: 'ms', version: '2' }]],
  ['ms', '2.0.0', 'a', [{ name: 'ms', version: '2.0.0' }]],
  ['ms', '1.5', '.', 'would take back'],
  ['ms', '1', 'b', 'is already at 2.0.0'],
  ['ms', '2', 'c', 'is listed in a, b'],
  ['ms', '^2 || 3', '.', 'is not a version'],
  ['--global', '2', '.', 'is not the name'],
  ['user/repo', '2', '.', 'is not the name'],
  ['left', '2', '.', 'is not a dependency'],
])('%s %s in %s is checked against what is installed', (name, version, folder, expected) => {
  const due = dueTargets(
    [{ name, version }],
    { canonicalName },
    [copy('ms@1.0.0', 'a'), copy('ms@2.0.0', 'b')],
    folder,
  );
  expect(due.reason ?? due).toEqual(Array.isArray(expected) ? expected : expect.stringContaining(expected));
});

test('a move is seen in one member of a workspace, with the copies that stay and the other packages', () => {
  const before = [copy('ms@1.0.0', 'a', 'b'), copy('ms@2.0.0', 'c'), copy('x@1.0.0'), copy('y@1.0.0')];
  const after = [copy('ms@1.0.0', 'b'), copy('ms@2.0.0', 'a', 'c'), copy('x@1.1.0'), copy('z@1.0.0', 'a')];
  expect(movement('ms', before, after)).toEqual({
    name: 'ms',
    from: ['1.0.0'],
    to: '2.0.0',
    usedBy: ['a', 'c'],
    older: ['1.0.0'],
  });
  expect(movement('x', after, before)).toBeNull();
  expect(otherMoves(before, after, ['ms'])).toEqual(['z 1.0.0 (new)', 'x 1.0.0 → 1.1.0', 'y 1.0.0 (removed)']);
});

test.each(['## [V](a/v0.1.0...vV) (2020-01-01)', 'V / 2020-01-01\r\n===', 'Version V\n---', '### ms@V'])(
  'a changelog with headings like %j is cut to the releases between',
  (form) => {
    const entry = (version) => `${form.replaceAll(/V(?!e)/g, version)}\n* 1.5.0 of another package`;
    const changelog = ['3.0.0', '2.10.0', '2.0.0', '1.9.0', '1.2.0'].map(entry).join('\n');
    expect(releasesBetween(changelog, '1.2.0', '2.10.0')).toBe(['2.0.0', '2.10.0', '1.9.0'].map(entry).join('\n\n'));
  },
);
