import { longTest } from '../support/long.ts';
import { sh, useSandbox } from '../support/sandbox.ts';
import { useMirror } from './python/mirror.ts';
import { checkOut, type Files, projectOf } from './repository.ts';

const mirror = useMirror();
const sandboxes = useSandbox(() => ({ hostEnv: { ...process.env, PIP_INDEX_URL: mirror.url } }));
const SLOW = 400_000;
const passing = (imports: string) => `${imports}\nclass Test(unittest.TestCase):\n    def test(self): pass\n`;
const PYTHON_TESTS = { 'test_a.py': passing('import idna, unittest'), 'test_b.py': passing('import unittest') };
const PYPROJECT = '[project]\nname = "calc"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["idna==2.10"]\n';

/** Installs the files, and upgrades one package. `copies` reads the environment as the base commit's toolchain does. */
async function upgrade(files: Files, name: string, version: string, { scripts = false, ...settings } = {}) {
  const { sandbox, project } = await checkOut(sandboxes, files, settings);
  expect(await project.install(sandbox, { scripts })).toEqual({ ok: true });
  const upgrader = project.upgraderFor('.');
  const step = await upgrader.upgrade(sandbox, [{ name, version }]);
  const copies = async () => (await upgrader.installed(sandbox)).filter((it) => it.name === name);
  const read = async (path: string) => (await sh(sandbox, `cat ${path}`)).stdout;
  const passedWithout = async () => {
    expect(await upgrader.breakLoading(sandbox, await copies())).toBe(true);
    return (await project.runTests(sandbox)).tests.filter((it) => it.status === 'passed').map((it) => it.file);
  };
  return { sandbox, upgrader, step, copies, read, passedWithout };
}

test(
  'pip moves a range, and a later install takes the version that was asked for',
  async () => {
    const files = { ...PYTHON_TESTS, 'requirements.txt': 'IDNA >= 2.5, <3  # names\r\n' };
    const { sandbox, upgrader, step, copies, read, passedWithout } = await upgrade(files, 'idna', '3.4');
    expect(step).toEqual({ ok: true });
    const requirements = await read('requirements.txt');
    expect(requirements).toBe('IDNA >= 3.4, <4  # names\r\n');

    await sh(sandbox, '.venv/bin/python -m pip install idna==2.10', { network: 'registries' });
    await (await projectOf({ ...files, 'requirements.txt': requirements })).install(sandbox, { scripts: false });
    const [copy] = await copies();
    expect(copy).toMatchObject({ version: '3.4', usedBy: ['.'], location: `${sandbox.root}/.venv/packages/idna` });
    expect((await upgrader.documents(sandbox, copy)).declarations).toContain('def idna.core.encode(');
    expect(await passedWithout()).toEqual(['test_b.py']);
  },
  SLOW,
);

longTest(
  'pip takes the newest release that the oldest supported Python can install',
  async () => {
    const pyproject =
      '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.5"\ndependencies = ["idna==2.10"]\n';
    const { read } = await upgrade({ 'app.py': '', 'pyproject.toml': pyproject }, 'idna', '3');
    expect(await read('pyproject.toml')).toBe(pyproject.replace('2.10', '3.7'));
  },
  SLOW,
);

test('pinned hashes are refused, with the remedy', async () => {
  const { sandbox, project } = await checkOut(sandboxes, {
    'a.py': '',
    'requirements.txt': 'a==1 \\\n  --hash=sha256:0',
  });
  expect(await project.upgraderFor('.').upgrade(sandbox, [{ name: 'a', version: '2' }])).toMatchObject({
    output: expect.stringContaining('pip-compile --upgrade-package'),
  });
});

longTest.each([
  ['uv.lock', 'version = 1\nrequires-python = ">=3.9"\n', 'pyproject.toml', PYPROJECT],
  [
    'poetry.lock',
    'package = []\n[metadata]\nlock-version = "2.1"\npython-versions = ">=3.9"\ncontent-hash = ""\n',
    'pyproject.toml',
    PYPROJECT,
  ],
  ['pdm.lock', '[metadata]\ngroups = ["default"]\nlock_version = "4.5.0"\n', 'pyproject.toml', PYPROJECT],
  [
    'Pipfile.lock',
    '{"_meta": {}, "default": {"idna": {"version": "==2.10"}}}',
    'Pipfile',
    '[packages]\nidna = "==2.10"\n',
  ],
])(
  '%s follows an exact pin, without the address of the mirror',
  async (lockPath, lockfile, path, manifest) => {
    const { step, copies, read } = await upgrade({ 'a.py': '', [path]: manifest, [lockPath]: lockfile }, 'idna', '3.4');
    expect(step).toEqual({ ok: true });
    expect(await read(path)).toBe(manifest.replace('2.10', '3.4'));
    expect(await read(lockPath)).toMatch(/version"?(?: = "|: "==)3\.4"/);
    expect(await read(lockPath)).not.toContain('127.0.0.1');
    expect(await copies()).toMatchObject([{ version: '3.4' }]);
  },
  SLOW,
);

test(
  'Cargo moves a renamed crate in a workspace, and its pin stays exact',
  async () => {
    const root =
      '[workspace]\nmembers = ["a"]\n[workspace.dependencies]\nb = { package = "itoa", version = "=0.4.7" } # b\n';
    const member = '[package]\nname = "a"\nversion = "0.4.7"\n[dependencies]\nb.workspace = true\n';
    const files = { 'Cargo.toml': root, 'a/Cargo.toml': member, 'a/src/lib.rs': '#[test] fn a() {}' };
    const { sandbox, upgrader, step, copies, read, passedWithout } = await upgrade(files, 'itoa', '1.0.9');
    expect(step).toEqual({ ok: true });
    expect([await read('Cargo.toml'), await read('a/Cargo.toml')]).toEqual([root.replace('0.4.7', '1.0.9'), member]);
    const [copy] = await copies();
    expect(copy).toMatchObject({ version: '1.0.9', usedBy: ['a'] });
    expect((await upgrader.documents(sandbox, copy)).declarations).toContain('pub struct Buffer');
    expect(await passedWithout()).toEqual([]);
    expect(await (await projectOf(files)).add(sandbox, ['b@2'], '.')).toMatchObject({
      output: expect.stringContaining('is pinned'),
    });
  },
  SLOW,
);

longTest(
  "Go's imports follow a new major version",
  async () => {
    const name = 'github.com/golang-jwt/jwt';
    const testIn = (folder: string, line: string) =>
      `package ${folder}\n${line}\nimport "testing"\nfunc TestIt(*testing.T) {}\n`;
    const files = {
      'go.mod': `module example.test/calc\n\ngo 1.22\n\nrequire ${name}/v4 v4.5.0 // tokens\n`,
      'a/a_test.go': testIn('a', `import _ "${name}/v4"`),
      'b/b_test.go': testIn('b', ''),
    };
    const { step, copies, read, passedWithout } = await upgrade(files, name, '5.2.1', {
      setup: 'go env -w GOFLAGS=-modcacherw && go mod tidy',
    });
    expect(step).toEqual({ ok: true });
    expect(await read('go.mod')).toBe(files['go.mod'].replace('v4 v4.5.0', 'v5 v5.2.1'));
    expect(await copies()).toMatchObject([{ version: '5.2.1', usedBy: ['.'] }]);
    expect(await passedWithout()).toEqual(['b/b_test.go']);
  },
  SLOW,
);

longTest(
  'Maven moves a version in a property',
  async () => {
    const pom = `<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>a</artifactId><version>1</version>
<properties><yaml>1.30</yaml></properties><dependencies><dependency><groupId>org.yaml</groupId>
<artifactId>snakeyaml</artifactId><version>\${yaml}</version></dependency></dependencies></project>`;
    const { step, copies, read } = await upgrade({ 'pom.xml': pom }, 'org.yaml:snakeyaml', '1', { scripts: true });
    expect(step).toEqual({ ok: true });
    expect(await read('pom.xml')).toBe(pom.replace('1.30', '1.33'));
    expect(await copies()).toMatchObject([{ version: '1.33', usedBy: ['.'] }]);
  },
  SLOW,
);
