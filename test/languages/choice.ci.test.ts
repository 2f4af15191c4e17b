import { java } from '../support/fixtures/ecosystems.ts';
import { longTest } from '../support/long.ts';
import { useSandbox } from '../support/sandbox.ts';
import { checkOut, manifest } from './repository.ts';

const sandboxes = useSandbox({ hostEnv: process.env });

const NAMES = [...'abcdefgh'];
const each = (define) => NAMES.map(define).join('\n');
/** Where the runner can shuffle, each test logs its name. */
const node = (runner, version, command, imports = '') => ({
  ...manifest({ devDependencies: { [runner]: version }, scripts: { test: command } }),
  'spec/a.spec.js': `${imports}\n${each((name) => `it('${name}', () => { require('fs').appendFileSync('order', '${name}'); });`)}`,
});
const pythonTests = (base, body) =>
  `class TestA(${base}):\n${each((name) => `    def test_${name}(self): ${body(name)}`)}\n`;
const logging = (name) => `open('order', 'a').write('${name}')`;

const REPOSITORIES = {
  jest: [node('jest', '29.7.0', 'jest'), true],
  vitest: [node('vitest', '3.2.4', 'vitest', "import { it } from 'vitest';"), true],
  jasmine: [node('jasmine', '5.1.0', 'jasmine spec/*.js'), true],
  mocha: [node('mocha', '10.8.2', 'mocha spec'), false],
  go: [
    {
      'go.mod': 'module a\n\ngo 1.20\n',
      'a_test.go': `package a\nimport ("os"; "testing")
func log(name string) { old, _ := os.ReadFile("order"); os.WriteFile("order", append(old, name...), 0600) }
${each((name) => `func Test_${name}(t *testing.T) { log("${name}") }`)}\n`,
    },
    true,
  ],
  pytest: [{ 'requirements.txt': 'pytest==8.3.5\n', 'tests/test_a.py': pythonTests('object', logging) }, false],
  django: [
    {
      'requirements.txt': 'django==4.2.20\n',
      'settings.py': "SECRET_KEY = 'a'\n",
      'manage.py': `import os, sys\nfrom django.core.management import execute_from_command_line
os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'settings')\nexecute_from_command_line(sys.argv)\n`,
      'test_a.py': `import unittest\n${pythonTests('unittest.TestCase', logging)}`,
    },
    true,
  ],
  unittest: [{ 'tests/test_a.py': `import unittest\n${pythonTests('unittest.TestCase', logging)}` }, false],
  cargo: [
    {
      'Cargo.toml': '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': '',
      'tests/a.rs': each((name) => `#[test]\nfn ${name}() {}`),
    },
    false,
  ],
  maven: [
    {
      'pom.xml': java.files['pom.xml'],
      'src/test/java/ATest.java': `public class ATest {\n${each((name) => `@org.junit.Test public void ${name}() {}`)}\n}`,
    },
    false,
  ],
};

longTest.each(Object.entries(REPOSITORIES))(
  '%s runs one chosen test, and shuffles by a seed if it can',
  async (_, [files, canShuffle]) => {
    const { sandbox, project } = await checkOut(sandboxes, files);
    expect(await project.install(sandbox, { scripts: true })).toMatchObject({ ok: true });
    const chosen = Object.keys(files).filter((path) => project.isRunnableTest(path));
    const passing = async (...choice) => {
      const run = await project.runTests(sandbox, chosen, ...choice);
      expect(run).toMatchObject({ exitCode: 0, incomplete: null });
      return run.tests.filter(({ status }) => status === 'passed');
    };
    const orderBy = async (seed) => {
      expect(await passing([], seed)).toHaveLength(NAMES.length);
      const { stdout } = await sandbox.run({ argv: ['sh', '-c', 'tail -c 8 order'], timeoutMs: 60_000 });
      return String(stdout);
    };

    const one = (await passing()).slice(2, 3);
    expect([one.length, await passing(one)]).toEqual([1, one]);
    expect(project.commandFor(chosen, [], 1) !== project.commandFor(chosen)).toBe(canShuffle);
    if (!canShuffle) return;
    const orders = [await orderBy(1), await orderBy(1), await orderBy(2)];
    expect([orders[0] === orders[1], orders[0] === orders[2]]).toEqual([true, false]);
  },
  300_000,
);
