import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut } from '../repository.ts';

const sandboxes = useSandbox(() => ({
  hostEnv: { PATH: process.env.PATH, GOPROXY: 'off', GOSUMDB: 'off', npm_config_registry: 'http://127.0.0.1:9/' },
}));
const testFile = (...lines: string[]) => ['package p', 'import "testing"', ...lines, ''].join('\n');

/** One box serves every test that compiles, since each new one builds the standard library again. */
let workspace: Awaited<ReturnType<typeof checkOut>>;
beforeAll(async () => {
  workspace = await checkOut(sandboxes, {
    'go.work': 'go 1.18\nuse ./a\nuse ./b\n',
    'a/go.mod': 'module example.test/a\ngo 1.18\n',
    'a/a_test.go': testFile(
      'func TestSub(t *testing.T) { t.Run("x y", func(t *testing.T) { t.Error("got 1") }) }',
      'func TestPanic(t *testing.T) { t.Run("in", func(t *testing.T) { panic("boom") }) }',
      'func TestSkip(t *testing.T) { t.Skip() }',
    ),
    'a/z_test.go': testFile('func TestLast(t *testing.T) {}'),
    'b/go.mod': 'module example.test/b\ngo 1.18\n',
    'b/missing/m_test.go': testFile('func TestM(t *testing.T) { Sum() }'),
    'b/typo/t_test.go': testFile('func TestT(t *testing.T) { ( }'),
  });
  expect(await workspace.project.install(workspace.sandbox, { scripts: false })).toEqual({ ok: true });
}, 120_000);

test('a workspace with subtests, a panic and packages that do not compile', async () => {
  const { sandbox, project } = workspace;
  const run = await project.runTests(sandbox);
  expect(run.tests.map(({ id, status, failure }) => [id, failure?.type ?? status])).toEqual([
    ['a/a_test.go > TestSub', 'assertion'],
    ['a/a_test.go > TestSub/x_y', 'assertion'],
    ['a/a_test.go > TestPanic', 'runtime'],
    ['a/a_test.go > TestPanic/in', 'runtime'],
    ['a/a_test.go > TestSkip', 'skipped'],
    ['a/z_test.go > TestLast', 'passed'],
  ]);
  expect(run.loadFailures.map(({ file, type }) => `${file} ${type}`).sort()).toEqual([
    'b/missing/m_test.go import',
    'b/typo/t_test.go syntax',
  ]);

  const { stdout } = await sh(sandbox, project.commandFor(['a/a_test.go'], run.tests.slice(1, 2)));
  expect(stdout.match(/(?<=--- FAIL: )\S+/g)).toEqual(['TestSub', 'TestSub/x_y']);

  const chosen = await project.runTests(sandbox, ['a/z_test.go']);
  expect(chosen).toMatchObject({ exitCode: 0, tests: [{ id: 'a/z_test.go > TestLast' }] });
}, 300_000);

test('a module that needs a newer Go says so', async () => {
  const { sandbox, project } = await checkOut(sandboxes, { 'go.mod': 'module example.test/a\ngo 1.999\n' });
  expect(await project.install(sandbox, { scripts: true })).toMatchObject({
    output: expect.stringContaining('`runtimes.go` to 1.999 or later'),
  });
}, 120_000);
