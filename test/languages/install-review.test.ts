import { reviewInstall } from '../../src/languages/install-review.ts';
import { manifest, treeOf } from './repository.ts';

const custom = (command) => [{ folder: '.', command, isCustom: true }];
const plain = (command) => [{ folder: '.', command, isCustom: false }];
const review = (before, after, setups = []) => reviewInstall(treeOf(before), treeOf({ ...before, ...after }), setups);
const pom = (body) => ({ 'pom.xml': `<project>${body}</project>` });

test.each([
  [{ '.pnpmfile.cjs': '' }],
  [{ 'web/.yarnrc.yml': 'yarnPath: a.js' }],
  [{ '.yarnrc': 'yarn-path a.js' }],
  [{ '.yarn/plugins/a.cjs': '' }],
  [{ '.yarn/releases/yarn.cjs': '' }],
  [{ '.npmrc': 'git=./a.sh' }],
  [{ 'pnpm-workspace.yaml': 'pnpmfile: a.cjs' }],
  [manifest({ pnpm: { configDependencies: { a: '1' } } })],
  [manifest({ dependencies: { a: 'exec:./a.js' } })],
  [manifest({ dependencies: { a: 'someone/a' } })],
  [{ 'package-lock.json': '{"resolved": "git+file:///a#1"}' }],
  [{ '.cargo/config.toml': '' }],
  [{ '.mvn/extensions.xml': '' }],
  [pom('<build><extensions><extension>a</extension></extensions></build>')],
  [{ 'setup.sh': '' }, custom('sh setup.sh')],
  [manifest({ scripts: { build: 'a' } }), custom('npm ci && npm run build')],
  [manifest({ scripts: { prepare: 'a' } }), plain('npm ci')],
  [{ 'setup.py': '' }, custom('pip install -e .')],
  [{ 'pyproject.toml': '[build-system]\nbackend-path = ["."]' }, plain('uv sync')],
  [{ 'requirements.txt': './a' }, plain('pip install -r requirements.txt')],
  [{ 'build.gradle': 'implementation "a".execute()' }, custom('gradle build')],
])('%j is refused by name', async (files, setups = []) => {
  const output = expect.stringContaining(`- ${Object.keys(files)[0]}: `);
  expect(await review({}, files, setups)).toMatchObject({ ok: false, output });
});

test("the install sees a change's manifests, lockfiles and harmless settings, and none of its code", async () => {
  const base = { '.pnpmfile.cjs': "require('./hook.js')", '.npmrc': 'git=./git.sh', ...pom('') };
  const seen = {
    ...manifest({ dependencies: { a: '^1', b: 'file:b', c: 'npm:@x/c@1' }, scripts: { postinstall: 'a' } }),
    '.npmrc': 'git=./git.sh\nsave-exact=true',
    'pnpm-workspace.yaml': 'packages: [b]',
    'pnpm-lock.yaml': '',
    'requirements.txt': 'a==1',
    'go.mod': '',
    ...pom('<dependencies><dependency>a</dependency></dependencies>'),
  };
  const withheld = { 'hook.js': '', 'git.sh': '', 'sitecustomize.py': '', 'test/fixtures/.yarnrc': '' };
  expect(await review(base, { ...seen, ...withheld })).toEqual({ ok: true, paths: new Set(Object.keys(seen)) });
});

test('source that a package manager only reads is withheld from a custom setup command', async () => {
  const [base, files] = [{ 'build.gradle': '' }, { 'build.rs': '', 'build.gradle': "implementation 'a:b:1'" }];
  expect((await review(base, files)).paths).toEqual(new Set(['build.rs', 'build.gradle']));
  expect((await review(base, files, custom('make'))).paths).toEqual(new Set(['build.gradle']));
});

test("an included requirements file is installed, and a package's module called setup.py is only withheld", async () => {
  const before = { 'requirements.txt': '-r base.in\n', 'base.in': '', 'app/__init__.py': '', 'app/setup.py': '' };
  const setups = plain('pip install -r requirements.txt');

  expect(await review(before, { 'base.in': 'six\n', 'app/setup.py': 'a = 1' }, setups)).toEqual({
    ok: true,
    paths: new Set(['base.in']),
  });
  expect((await review(before, { 'base.in': './local\n' }, setups)).ok).toBe(false);
});
