import fc from 'fast-check';
import { djangoVariables } from '../../../src/environment/django.ts';
import { withPythonOfItsTime } from '../../../src/environment/versions/of-its-time.ts';
import { addToRequirements } from '../../../src/languages/python/add.ts';
import { iniSections } from '../../../src/languages/python/ini.ts';
import { readManifests } from '../../../src/languages/python/manifests.ts';
import { clausesOf } from '../../../src/languages/python/poetry.ts';
import { addToPyproject } from '../../../src/languages/python/pyproject-edit.ts';
import { isFromIndex, requirementLines } from '../../../src/languages/python/requirements.ts';
import { findAnalysers } from '../../../src/languages/python/toolchain.ts';
import { readTox } from '../../../src/languages/python/wrappers/tox.ts';
import { toxSetting } from '../../../src/languages/python/wrappers/tox-file.ts';
import { useSandbox } from '../../support/sandbox.ts';
import { checkOut, type Files, manifest, projectOf, treeOf } from '../repository.ts';

const UNITTEST = 'import unittest\nclass T(unittest.TestCase): pass\n';
const manifestsOf = (files: Files) => readManifests(treeOf(files));

describe('the test command', () => {
  test.each<[Files, string | null]>([
    [{ 'tests/__init__.py': '', 'tests/test_a.py': UNITTEST }, 'python -m unittest'],
    [{ 'tests/test_a.py': UNITTEST }, 'python -m unittest discover -s tests'],
    [{ 'a/test_a.py': UNITTEST, 'b/test_b.py': UNITTEST }, 'python -m pytest'],
    [{ 'test_a.py': 'def test_it(): pass' }, 'python -m pytest'],
    [{ 'test_a.py': UNITTEST, 'requirements-dev.txt': '\uFEFFPyTest>=8\r\n' }, 'python -m pytest'],
    [{ 'manage.py': '', 'shop/__init__.py': '', 'shop/tests.py': UNITTEST }, 'python manage.py test'],
    [{ 'test_a.py': UNITTEST, 'setup.py': '', ...manifest({}) }, 'python -m unittest'],
    [{ 'a.py': '', 'pyproject.toml': 'not [toml' }, null],
  ])('for %j is %s', async (files, command) => {
    expect((await projectOf(files)).testCommand).toBe(command);
  });

  test('keeps its options when it is given files, and loses its own paths', async () => {
    const files = { 'tests/test_a.py': '', 'tests/slow/test_b.py': '' };
    const project = await projectOf(files, { test: 'TZ=UTC uv run pytest tests/ --ignore tests/slow -m "not db"' });
    expect(project.commandFor(['tests/test a.py'])).toBe(
      `TZ=UTC uv run pytest --ignore tests/slow -m "not db" 'tests/test a.py'`,
    );
  });
});

describe('a tool that only starts the tests is read, and not run', () => {
  const TESTS = { 'setup.py': '', 'tests/test_a.py': '' };
  const TOX = `[tox]\r\nenvlist = py{38,311}-dj{32,42,main}, lint\r\n[testenv]\r\nextras = fast\r\nsetenv = TZ = UTC
deps =\n  dj42: Django>=4.2,<5\n  djmain: https://example.test/a.zip\n  py38: mock\n  -r {toxinidir}/more.txt
commands =\n  coverage run -m pytest --basetemp {envtmpdir} {posargs:tests}\n  coverage report\n`;
  const NOX =
    '@nox.session\ndef tests(session):\n  session.install("six")\n  session.run("pytest", "-q", *session.posargs)';
  const toml = (text: string): Files => ({ 'pyproject.toml': text });

  // biome-ignore format: a table
  test.each<[Files, string | null, string]>([
    [{ 'tox.ini': TOX }, null, 'TZ=UTC python -m pytest tests'],
    [{ 'tox.ini': TOX }, 'tox -e py38 -- -k a', 'TZ=UTC python -m pytest -k a'],
    [{ 'tox.toml': '[env_run_base]\ncommands = [["pytest", { replace = "posargs", default = ["tests"] }]]' }, null, 'pytest tests'],
    [{ 'noxfile.py': NOX }, null, 'pytest -q'],
    [toml('[tool.hatch.envs.hatch-test]\ndefault-args = ["tests"]'), null, 'pytest tests'],
    [toml('[tool.hatch.envs.default.scripts]\ntest = "all -q"\nall = "pytest {args:tests}"'), null, 'pytest -q'],
    [toml('[tool.pdm.scripts]\ntest = { cmd = "pytest -q", env = { A = "b c" } }'), null, "A='b c' pytest -q"],
    [{ Pipfile: '[scripts]\ntest = "python -m unittest discover tests"' }, null, 'python -m unittest discover tests'],
    [{ Makefile: 'ARGS = -q\ntest: lint\n\t@pytest $(ARGS)' }, 'make test', 'pytest -q'],
    [{ Makefile: 'test:\n\t./generate\n\tpytest' }, 'make test', 'make test'],
  ])('(%#)', async (files, test, command) => {
    expect((await projectOf({ ...TESTS, ...files }, { test })).testCommand).toBe(command);
  });

  test("tox's dependencies are those of an ordinary environment for each Python", async () => {
    const files = treeOf({ 'tox.ini': TOX });
    const recipe = await readTox({ ...(await readManifests(files)), files }, []);
    expect([...recipe.needs.byPython]).toEqual([
      [8, ['Django>=4.2,<5', 'mock', '-r ./more.txt', '.[fast]']],
      [11, ['Django>=4.2,<5', '-r ./more.txt', '.[fast]']],
    ]);
  });

  test('a change to its command is one to the harness, and a change to its packages is not', async () => {
    const withTox = (text: string) => treeOf({ ...TESTS, 'tox.ini': text });
    const project = await projectOf({ ...TESTS, 'tox.ini': TOX });
    const [before, narrowed, widened] = [TOX, TOX.replace(':tests}', ':-k no}'), TOX.replace('mock', 'six')].map(
      withTox,
    );
    expect(await project.harnessChanges(before, narrowed)).toEqual(['tox.ini: the test command']);
    expect(await project.harnessChanges(before, widened)).toEqual([]);
    expect(await project.dependencyChanges(before, widened)).toEqual([{ path: 'tox.ini', text: 'Requires "six".' }]);
    expect(await project.environmentKey(widened)).not.toBe(await project.environmentKey(before));
  });

  test('any text in a setting of tox gives trimmed lines, even one that refers to itself', () => {
    const unit = fc.constantFrom('{', '}', '{[testenv]deps}', '{env:', 'py3', ':', ',', '-', '!', ' ', '\n ', '\\');
    const property = fc.property(fc.string({ unit }), (text) => {
      const file = { path: 'tox.ini', sections: iniSections(`[testenv]\ndeps = ${text}`) };
      const lines = toxSetting(file, 'deps', { environment: 'py3', root: '.', posargs: [] });
      return lines.every((line) => line !== '' && line === line.trim());
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

// biome-ignore format: a table
test.each<[Files, string]>([
  [{ 'tests/settings.py': 'SECRET_KEY = "a"' }, 'DJANGO_SETTINGS_MODULE=tests.settings python -m django test'],
  [{ 'tests/settings.py': 'SECRET_KEY = "a"', 'conftest.py': '' }, 'DJANGO_SETTINGS_MODULE=tests.settings python -m pytest'],
  [{ 'runtests.py': 'get_runner(settings)' }, 'python runtests.py'],
  [{ 'manage.py': '', 'site/__init__.py': '', 'site/settings/test.py': 'from .base import *' }, 'DJANGO_SETTINGS_MODULE=site.settings.test python manage.py test'],
])("Django's tests are found with their settings (%#)", async (files, command) => {
  const common = { 'requirements.txt': 'Django', 'tests/__init__.py': '', 'tests/test_a.py': UNITTEST };
  expect((await projectOf({ ...common, ...files })).testCommand).toBe(command);
});

test("the variables that Django's settings cannot load without come from the example, and no others do", async () => {
  const files = treeOf({
    'manage.py': '',
    '.env.example': 'HOSTS=a,b\r\nDEBUG=1\r\nSET=1\r\nSECRET_KEY=\r\n',
    'site/settings.py': `os.environ["SECRET_KEY"], config('HOSTS', cast=Csv()), env("DEBUG", default=0), env("SET")`,
  });
  expect((await djangoVariables(files, ['SET'])).env).toEqual({
    SECRET_KEY: 'a-key-that-is-only-for-tests',
    HOSTS: 'a,b',
  });
});

describe('what is installed', () => {
  test('test extras and groups, with those that they include, and never the project from an index', async () => {
    const { requirements, members } = await manifestsOf({
      'pyproject.toml': `[project]
name = "My_App"
dependencies = ["a>=1", "core", "forked"]
optional-dependencies = { tests = ["my-app[fast]"], fast = ["b", "my.app[tests]"], docs = ["sphinx"] }
[dependency-groups]
test = ["c", { include-group = "base" }]
base = ["d", { include-group = "test" }]
dev = ["tox"]
[tool.uv.sources]
core = { workspace = true }
forked = { git = "https://example.test/f", tag = "v1" }`,
      'libs/core/pyproject.toml': '[project]\nname = "core"\ndependencies = ["e"]',
    });
    expect(requirements).toEqual(['a>=1', 'forked @ git+https://example.test/f@v1', 'c', 'd', 'b', 'e']);
    expect(members).toEqual(['libs/core']);
  });

  test("Poetry's tables, at the versions of its lockfile", async () => {
    const locked = (name: string, version: string) => `[[package]]\nname = "${name}"\nversion = "${version}"\n`;
    const found = await manifestsOf({
      'pyproject.toml': `[tool.poetry.dependencies]
python = "^3.9"
a = { version = "^1.2", extras = ["x"], python = "<3.11" }
b = { version = "*", optional = true }
[tool.poetry.group.dev.dependencies]
c = "2.0"`,
      'poetry.lock': locked('A', '1.5') + locked('c', '2.0') + locked('c', '2.1'),
    });
    expect(found).toMatchObject({
      manager: 'poetry',
      requirements: ['a[x]>=1.2,<2 ; python_version < "3.11"', 'c==2.0'],
      pins: ['a==1.5'],
    });
  });

  test("Pipenv's tables, at the versions of its lockfile", async () => {
    const found = await manifestsOf({
      Pipfile: '[packages]\na = { version = ">=1", extras = ["x"] }\n[dev-packages]\nb = "*"',
      'Pipfile.lock': JSON.stringify({ default: { a: { version: '==1.5' } }, develop: { a: { version: '==1.6' } } }),
    });
    expect(found).toMatchObject({ manager: 'pipenv', requirements: ['a[x]>=1', 'b'], pins: ['a==1.5'] });
  });

  test("a uv workspace's members bring their own dependencies", async () => {
    const found = await manifestsOf({
      'pyproject.toml': '[tool.uv.workspace]\nmembers = ["libs/*"]\nexclude = ["libs/old"]',
      'libs/a/pyproject.toml': '[project]\nname = "a"\ndependencies = ["b", "six"]',
      'libs/b/pyproject.toml': '[project]\nname = "b"',
      'libs/old/pyproject.toml': '[project]\nname = "old"\ndependencies = ["mock"]',
    });
    expect(found).toMatchObject({ members: ['libs/a', 'libs/b'], requirements: ['six'] });
  });

  test.each([
    ['^0.2.3', '>=0.2.3 <0.3'],
    ['^0.0', '>=0.0 <0.1'],
    ['~1.2.3', '>=1.2.3 <1.3'],
    ['~1', '>=1 <2'],
    ['>= 1, != 1.5', '>=1 !=1.5'],
    ['^1 || ^2', '>=2 <3'],
  ])('%s means %s', (constraint, meaning) => {
    const clauses = clausesOf(constraint).map((clause) => clause.join(''));
    expect(clauses.join(' ')).toBe(meaning);
  });

  test('requirements files for the code and its tests, with those that they include', async () => {
    const { requirementFiles, listed } = await manifestsOf({
      'requirements.txt': 'a==1 \\\n  --hash=sha256:00 # why\n',
      'requirements/testing.txt': '-r ../more.txt\n-c pins.txt',
      'requirements/pins.txt': 'z==1',
      'more.txt': 'b\n-r requirements/testing.txt',
      'requirements-dev.txt': 'tox',
      'docs/requirements.txt': 'sphinx',
    });
    expect(requirementFiles).toEqual(['requirements.txt', 'requirements/testing.txt']);
    expect([...listed.values()].flat()).toEqual(['a==1', 'b']);
  });

  test.each(['-e .', '.', 'libs/a', 'a.tar.gz', 'a @ https://example.test/a.zip', '--no-binary a', 'a --pre'])(
    '%s is not from an index',
    (line) => expect(isFromIndex(line)).toBe(false),
  );

  test('any text gives lines that are trimmed and are no comments', () => {
    const property = fc.property(fc.string({ unit: fc.constantFrom(...'a #\\\r\n-') }), (text) =>
      requirementLines(text).every((line) => line === line.trim() && /^[^#]/.test(line)),
    );
    fc.assert(property, { seed: 1 });
  });

  test('the environment serves until a manifest changes', async () => {
    const files = { 'requirements.txt': '-r more.txt', 'more.txt': 'a', 'a.py': '' };
    const project = await projectOf(files);
    const keyWith = (more: Files) => project.environmentKey(treeOf({ ...files, ...more }));
    expect(await keyWith({ 'a.py': 'changed' })).toBe(await keyWith({}));
    expect(await keyWith({ 'more.txt': 'b' })).not.toBe(await keyWith({}));
  });
});

describe('adding a package', () => {
  const sandboxes = useSandbox();

  test('keeps the layout of the manifest', () => {
    const other = '[tool.hatch]\ndependencies = []\n[project]\n';
    expect(addToPyproject(`${other}dependencies = [\n  "a", # why\n]`, ['b'])).toBe(
      `${other}dependencies = [\n  "b",\n  "a", # why\n]`,
    );
    expect(addToPyproject(other, ['b'])).toBeNull();
    expect(addToPyproject(`${other}name = "a"\n`, ['b'])).toBe(`${other}name = "a"\ndependencies = ["b"]\n`);
    expect(addToPyproject(`${other}name = "a"\ndynamic = ["dependencies"]\n`, ['b'])).toBeNull();
    expect(addToRequirements('a\r\n', ['b==1'])).toBe('a\r\nb==1\r\n');
    expect(addToRequirements('B>=1\n', ['b'])).toBeNull();
  });

  test.each(['--pre', 'https://example.test/a', 'a.zip', 'a b', '../a'])('refuses %s', async (name) => {
    const { sandbox, project } = await checkOut(sandboxes, { 'requirements.txt': '', 'a.py': '' });
    expect(await project.add?.(sandbox, [name], '.')).toMatchObject({
      output: expect.stringContaining('not a package'),
    });
  });

  test("a pip.lock is not mistaken for Poetry's", async () => {
    const { sandbox, project } = await checkOut(sandboxes, { 'a.py': '', 'requirements.txt': 'b\n', 'pip.lock': '' });
    expect(await project.add(sandbox, ['b'], '.')).toMatchObject({
      output: expect.stringContaining('editing its manifest'),
    });
  });
});

test('changes to the harness and to the dependencies are named, and a new fixture is neither', async () => {
  const before = {
    'pyproject.toml': '[project]\ndependencies = ["a"]',
    'tests/conftest.py': 'import pytest\n',
    'tox.ini': '[tox]\n',
  };
  const project = await projectOf(before);
  const harmless = { 'tests/conftest.py': 'import pytest\n@pytest.fixture\ndef a(): pass\n', 'tox.ini': '[tox]\na=1' };
  expect(await project.harnessChanges(treeOf(before), treeOf({ ...before, ...harmless }))).toEqual([]);

  const after = treeOf({
    'pyproject.toml': '[project]\ndependencies = ["a", "b"]\n[tool.pytest.ini_options]\naddopts = "-k no"',
    'tests/conftest.py': 'def pytest_collection_modifyitems(items):\n    items.clear()\n',
    'tox.ini': '[pytest]\ntestpaths = none',
    'src/sitecustomize.py': '',
    'setup.py': 'setup()',
  });
  expect(await project.harnessChanges(treeOf(before), after)).toEqual([
    'src/sitecustomize.py',
    'pyproject.toml: tool.pytest',
    'tests/conftest.py: hooks',
    'tox.ini: pytest',
  ]);
  expect(await project.dependencyChanges(treeOf(before), after)).toEqual([
    { path: 'pyproject.toml', text: 'Requires "b".' },
    { path: 'setup.py', text: 'Changes setup.py, which runs on install.' },
  ]);
});

test('the analysers are those that the project has settings for', async () => {
  const files = { 'pyproject.toml': '[tool.ruff]\n[tool.mypy]', 'src/a/__init__.py': '', 'tests/__init__.py': '' };
  const commands = async (settings: object) => (await projectOf(files, settings)).analysers.map((it) => it.command);
  expect(await commands({})).toEqual(['ruff check', 'mypy src/a']);
  expect(await commands({ lint: 'pylint a' })).toEqual(['mypy src/a', 'pylint a']);
});

test.each([
  ['pytest', 'app/[id]/test_a.py', `pytest -o 'python_files='\\''app/[[]id]/test_a.py'\\''' app`],
  ['pytest', 'app/a::b/test_a.py', 'pytest -o python_files=app/a::b/test_a.py app'],
  [
    'python -m unittest discover -s tests',
    'tests/test_a.py',
    'python -m unittest discover -s tests --pattern=test_a.py',
  ],
])('under `%s`, the command for %s finds that file', async (test, file, command) => {
  expect((await projectOf({ 'setup.py': '', [file]: '' }, { test })).commandFor([file])).toBe(command);
});

test('a linter is installed at the version that pre-commit runs, unless the project pins another', async () => {
  const hooks = `- repo: https://github.com/pre-commit/mirrors-mypy\r\n  rev: 'v1.8.0'\r\n- repo: https://github.com/PyCQA/flake8\n  rev: ${'a'.repeat(40)}  # frozen: 6.0.0\n`;
  const packagesFor = async (files) => {
    const manifests = await manifestsOf({ '.flake8': '', 'mypy.ini': '', '.pre-commit-config.yaml': hooks, ...files });
    return findAnalysers(manifests, { lint: null, typecheck: null }).packages;
  };
  expect(await packagesFor({})).toEqual(['flake8==6.0.0', 'mypy==1.8.0']);
  const pinned = { 'requirements/typing.txt': 'mypy==1.11.1\nmypy-extensions==1.0.0', 'tox.ini': 'deps = flake8==5.0' };
  expect(await packagesFor(pinned)).toEqual(['flake8==5.0', 'mypy==1.11.1']);
  expect(await packagesFor({ 'uv.lock': '[[package]]\nname = "mypy"\nversion = "1.9.0"\n' })).toContain('mypy');
});

test.each([
  ['2019-06-01', [], ['3.7']],
  ['2015-06-01', [{ kind: 'tested', version: 'latest' }], ['3.6']],
  ['2021-06-01', [{ kind: 'range', version: '>=3.6' }], ['3.9']],
  ['2021-06-01', [{ kind: 'range', version: '<3.8' }], []],
  ['2021-06-01', [{ kind: 'tested', version: '3.8' }], []],
  ['2023-06-01', [], []],
])('a commit of %s that states %j also asks for Python %j', (day, stated, added) => {
  const requirements = stated.map((it) => ({ ...it, runtime: 'python', file: 'a' }));
  const all = withPythonOfItsTime(requirements, ['python'], new Date(day));
  expect(all.slice(stated.length).map(({ version }) => version)).toEqual(added);
});
