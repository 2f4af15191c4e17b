import { bashTool } from '../../../src/agent/tools/bash.ts';
import type { TestRun } from '../../../src/core/task/test-run.ts';
import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut, type Files, projectOf } from '../repository.ts';

const sandboxes = useSandbox({ hostEnv: process.env });
const SLOW = 240_000;
const outcomes = (run: TestRun) => run.tests.map(({ id, status, failure }) => [id, failure?.type ?? status]);
const unloaded = (run: TestRun) => run.loadFailures.map(({ file, type }) => [file, type]);

const TOTAL = 'def total(numbers):\n    rest = numbers[1:]\n    return sum(rest) // len(rest)\n';
const brokenIn = (name: string): Files => ({
  'tests/test_missing.py': `from ${name} import missing\n`,
  'tests/test_syntax.py': 'if True:\npass\n',
});
const UNLOADED = [
  ['tests/test_missing.py', 'import'],
  ['tests/test_syntax.py', 'syntax'],
];

test(
  'unittest needs nothing installed, and tells each test and each file that does not load',
  async () => {
    const { sandbox, project } = await checkOut(sandboxes, {
      'calc.py': TOTAL,
      ...brokenIn('calc'),
      'tests/test_a.py': `import unittest
from calc import total
class T(unittest.TestCase):
    def test_passes(self): pass
    def test_raises(self): total([7])
    @unittest.skip("later")
    def test_case(self): pass
    def test_subtests(self):
        for n in (1, 2):
            with self.subTest(n=n): self.assertEqual(n, 2, "ImportError")
`,
    });
    expect(project.testCommand).toBe('python -m unittest discover -s tests');
    expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });

    const all = await project.runTests(sandbox);
    expect(outcomes(all)).toEqual([
      ['tests/test_a.py > T > test_case', 'skipped'],
      ['tests/test_a.py > T > test_passes', 'passed'],
      ['tests/test_a.py > T > test_raises', 'runtime'],
      ['tests/test_a.py > T > test_subtests', 'assertion'],
    ]);
    expect(unloaded(all)).toEqual(UNLOADED);
    const one = await project.runTests(sandbox, ['tests/test_a.py']);
    expect([outcomes(one), unloaded(one)]).toEqual([outcomes(all), []]);
    const alone = await sh(sandbox, `.venv/bin/${project.commandFor(['tests/test_a.py'], all.tests.slice(1, 2))} 2>&1`);
    expect(alone.stdout).toMatch(/Ran 1 test .*OK/s);

    const [capture] = await project.captureValues(sandbox, ['tests/test_a.py']);
    expect(capture?.frames[0]).toMatchObject({
      path: 'calc.py',
      line: 3,
      variables: [
        { name: 'numbers', value: '[7]' },
        { name: 'rest', value: '[]' },
      ],
    });
    expect((await sh(sandbox, 'find . -name __pycache__ -not -path "./.venv/*"')).stdout).toBe('');
  },
  SLOW,
);

test(
  'a locked src layout is installed, tested, linted and added to, and its checkout beats an installed copy',
  async () => {
    const files = {
      'pyproject.toml': `[project]
name = "calc"
version = "1"
dependencies = []
[dependency-groups]
test = ["pytest", "pytest-xdist", "six"]
[tool.pytest.ini_options]
addopts = "-x --stepwise"
`,
      '.flake8': '[flake8]\nselect = F401\nexclude = tests\n',
      'pip.py': 'raise SystemExit("the checkout stood in for pip")\n',
      'src/six.py': `import os\n${TOTAL}`,
      ...brokenIn('six'),
      'tests/test_a.py': `import pytest, socket
from six import total
@pytest.mark.parametrize("n", ["a::b", "c"])
def test_each(n): assert n == "c"
class TestIt:
    def test_raises(self): total([7])
    def test_no_raise(self):
        with pytest.raises(ImportError): pass
    def test_offline(self): socket.create_connection(("127.0.0.1", 9))
    @pytest.mark.xfail
    def test_known(self): assert False
`,
    };
    const lock = { 'uv.lock': '[[package]]\nname = "six"\nversion = "1.16.0"\n' };
    const { sandbox, project, write } = await checkOut(sandboxes, { ...files, ...lock });
    expect(project.description).toBe('Python (uv, pytest)');
    expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });
    expect((await sh(sandbox, 'ls .venv/packages/')).stdout).toContain('six-1.16.0');

    const all = await project.runTests(sandbox);
    expect(outcomes(all)).toEqual([
      ['tests/test_a.py > test_each[a::b]', 'assertion'],
      ['tests/test_a.py > test_each[c]', 'passed'],
      ['tests/test_a.py > TestIt > test_raises', 'runtime'],
      ['tests/test_a.py > TestIt > test_no_raise', 'assertion'],
      ['tests/test_a.py > TestIt > test_offline', 'environment'],
      ['tests/test_a.py > TestIt > test_known', 'skipped'],
    ]);
    expect(unloaded(all)).toEqual(UNLOADED);
    const captures = await project.captureValues(sandbox, ['tests/test_a.py']);
    expect(captures[0]?.frames[0]?.variables).toEqual([{ name: 'n', value: "'a::b'" }]);
    expect(await project.analysers[0]?.run(sandbox)).toMatchObject({ errors: [{ path: 'src/six.py', rule: 'F401' }] });

    const bash = bashTool(sandbox, { timeoutMs: SLOW, programFolders: project.programFolders });
    expect(await bash.run({ command: 'pytest -q tests/test_a.py -k "each and not b"' })).toContain('1 passed');
    const command = project.commandFor(['tests/test_a.py'], all.tests.slice(1, 2));
    expect(await bash.run({ command })).toMatch(/= 1 passed in/);

    expect(await (await projectOf(files)).add?.(sandbox, ['mdurl==0.1.2'], '.')).toEqual({ ok: true });
    expect(await bash.run({ command: 'python -c "import mdurl" && cat pyproject.toml' })).toContain('["mdurl==0.1.2"]');

    await write({ 'tests/test_exit.py': 'import os\ndef test_exits(): os._exit(0)\ndef test_lost(): pass\n' });
    const inWorker = await projectOf(files, { test: 'pytest -n 1 --max-worker-restart=0' });
    expect((await inWorker.runTests(sandbox, ['tests/test_exit.py'])).incomplete).toContain('reported every test');

    await write({ 'tests/conftest.py': 'def broken(:\n' });
    expect(await project.runTests(sandbox)).toMatchObject({ tests: [], failureType: 'syntax' });
  },
  SLOW,
);

test('with scripts off, none of the code in the checkout is run', async () => {
  const { sandbox, project } = await checkOut(sandboxes, {
    'setup.py': 'open("ran", "w")',
    'requirements.txt': '-e .\n./\n',
  });
  expect(await project.install(sandbox, { scripts: false })).toEqual({ ok: true });
  expect((await sh(sandbox, 'ls')).stdout).not.toContain('ran');
});

test(
  "an old commit gets tox's dependencies as they were then, and Django's runner tells each test",
  async () => {
    const { sandbox, project } = await checkOut(sandboxes, {
      'tox.ini': '[testenv]\ndeps = Django\nchangedir = site\ncommands = django-admin test --parallel 2 --failfast\n',
      'site/settings.py': 'SECRET_KEY = "a"\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}\n',
      'site/shop/__init__.py': '',
      'site/shop/test_missing.py': 'import missing\n',
      'site/shop/tests.py': `import django.test
class T(django.test.TestCase):
    def test_fails(self): self.fail()
    def test_release(self): self.assertEqual(django.__version__, "5.2.1")
`,
    });
    const commit = 'git -c user.name=a -c user.email=a@example.test commit -q --allow-empty -m old';
    await sh(sandbox, `git init -q && GIT_COMMITTER_DATE=2025-05-20T12:00:00Z ${commit}`);
    const warnings = [];
    const options = { scripts: true, warn: (it) => warnings.push(it) };
    expect([await project.install(sandbox, options), warnings]).toEqual([{ ok: true }, []]);

    const all = await project.runTests(sandbox);
    expect(outcomes(all)).toEqual([
      ['site/shop/tests.py > T > test_fails', 'assertion'],
      ['site/shop/tests.py > T > test_release', 'passed'],
    ]);
    expect(unloaded(all)).toEqual([['site/shop/test_missing.py', 'import']]);
    const one = await project.runTests(sandbox, ['site/shop/tests.py']);
    expect([outcomes(one), unloaded(one)]).toEqual([outcomes(all), []]);

    const needsLater = await projectOf({
      'tox.ini': '[testenv]\ndeps = idna>=3.11\ncommands = python -m unittest\n',
      'test_a.py': '',
    });
    expect(await needsLater.install(sandbox, options)).toEqual({ ok: true });
    expect(warnings).toEqual(["Some Python packages of 2025-05-21 do not install, so today's were used."]);
  },
  SLOW,
);
