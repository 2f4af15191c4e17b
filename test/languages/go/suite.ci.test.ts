import { sh, useSandbox } from '../../support/sandbox.ts';
import { checkOut } from '../repository.ts';

const sandboxes = useSandbox(() => ({
  hostEnv: { PATH: process.env.PATH, GOPROXY: 'off', GOSUMDB: 'off', npm_config_registry: 'http://127.0.0.1:9/' },
}));
const testFile = (...lines: string[]) => ['package p', 'import "testing"', ...lines, ''].join('\n');

const PICK = `package p

type node struct {
	name string
	next *node
}

func Pick(items []string, at int) (picked string) {
	ring := &node{name: "é"}
	ring.next = ring
	switch kind := interface{}(at).(type) {
	case int:
		if next := kind + 1; next > 0 {
			return items[next]
		}
	}
	later := ""
	return later
}
`;
const PICK_TEST = `package p_test

import (
	"testing"

	p "example.test/b/values"
)

func TestTable(t *testing.T) {
	for name, want := range map[string]string{"right": "b", "wrong": "a"} {
		t.Run(name, func(t *testing.T) {
			got := p.Pick([]string{"a", "b"}, 0)
			t.Log("only a note")
			if got != want {
				t.Fatalf("got %s", got)
			}
		})
	}
}

func TestLoop(t *testing.T) {
	for i := 0; i < 5; i++ {
		check(t, i != 2)
	}
}

func TestPast(t *testing.T) {
	func() {
		defer func() { recover() }()
		p.Pick(nil, 7)
	}()
	var items = []string{"a"}
	p.Pick(items, 0)
}

func check(t *testing.T, ok bool) {
	t.Helper()
	if !ok {
		t.Error("not so")
	}
}
`;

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

  const chosen = await project.runTests(sandbox, ['a/z_test.go']);
  expect(chosen).toMatchObject({ exitCode: 0, tests: [{ id: 'a/z_test.go > TestLast' }] });
}, 300_000);

test('the values at a failed assertion and along a panic are captured, and the checkout stays as it is', async () => {
  const { sandbox, project, write } = workspace;
  await write({ 'b/values/pick.go': `\uFEFF${PICK.replaceAll('\n', '\r\n')}`, 'b/values/pick_test.go': PICK_TEST });
  const fingerprint = async () => (await sh(sandbox, 'find . -type f -exec cksum {} + | sort')).stdout;
  const before = await fingerprint();

  const captures = await project.captureValues(sandbox, ['b/values/pick_test.go']);

  const told = captures.map(({ test, error, frames }) => [
    `${test}: ${error}`,
    ...frames.map(
      (it) => `${it.path}:${it.line} ${it.variables.map(({ name, value }) => `${name}=${value}`).join(' ')}`,
    ),
  ]);
  expect(told).toEqual([
    ['TestTable/wrong: got b', 'b/values/pick_test.go:15 got="b" name="wrong" want="a"'],
    ['TestLoop: not so', 'b/values/pick_test.go:23 i=2'],
    [
      expect.stringContaining('TestPast: panic: runtime error: index out of range [1]'),
      expect.stringMatching(/^b.values.pick.go:14 next=1 kind=0 ring=&node\{name: "é".* picked="" items=\["a"\] at=0$/),
      'b/values/pick_test.go:33 items=["a"]',
    ],
  ]);
  expect(captures[2].frames[0]).toMatchObject({ function: 'Pick', code: 'return items[next]' });
  expect(await fingerprint()).toBe(before);
  expect(await project.captureValues(sandbox, ['b/typo/t_test.go'])).toEqual([]);
}, 300_000);

test('a module that needs a newer Go says so', async () => {
  const { sandbox, project } = await checkOut(sandboxes, { 'go.mod': 'module example.test/a\ngo 1.999\n' });
  expect(await project.install(sandbox, { scripts: true })).toMatchObject({
    output: expect.stringContaining('Install Go 1.999 or later.'),
  });
}, 120_000);
