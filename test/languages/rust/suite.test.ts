import fc from 'fast-check';
import { CargoSuite, Targets } from '../../../src/languages/rust/suite.ts';
import { projectOf, treeOf } from '../repository.ts';
import { crate } from './crate.ts';

const FILES = { 'Cargo.toml': crate('calc'), 'src/lib.rs': '', 'src/sum.rs': '' };
const suite = CargoSuite.of('cargo test', await Targets.of(treeOf(FILES), ['Cargo.toml']));
const target = { src_path: '/w/src/lib.rs' };
const read = (output) => suite.read('cargo test', '/w', { exitCode: 101, output, refusedHosts: [] });

test('reads unit tests and doc tests', () => {
  const { tests } = read(`${JSON.stringify({ reason: 'compiler-artifact', target, executable: '/t/calc-1' })}
     Running unittests src/lib.rs (/t/calc-1)
running 1 test
test sum::tests::adds ... FAILED
failures:
---- sum::tests::adds stdout ----
test fake ... ok
assertion \`left == right\` failed
test result: FAILED. 0 passed; 1 failed
   Doc-tests calc
running 1 test
test src/sum.rs - sum::total (line 3) ... ok`);

  expect(tests).toMatchObject([
    { id: 'src/lib.rs > sum::tests::adds', file: 'src/sum.rs', failure: { type: 'assertion' } },
    { id: 'src/sum.rs > sum::total (doc test)', status: 'passed' },
  ]);
});

test.each([
  [{ code: 'E0425' }, 'import'],
  [{ code: 'E0382' }, 'patch'],
  [null, 'syntax'],
])('reads the compiler error %j as %s', (code, type) => {
  const spans = [{ file_name: 'src/sum.rs', is_primary: true }];
  const message = { level: 'error', message: 'no', rendered: 'error: no', code, spans };

  const run = read(JSON.stringify({ reason: 'compiler-message', target, message }));

  expect(run.loadFailures).toEqual([{ file: 'src/sum.rs', type, message: 'error: no' }]);
});

test.each([
  [0, 'passed'],
  [137, 'failed'],
  [null, 'failed'],
])('when cargo ends with %s, the last target without a harness has %s', (exitCode, status) => {
  const output = ['a', 'b'].flatMap((name) => [
    JSON.stringify({ reason: 'compiler-artifact', target: { src_path: `/w/tests/${name}.rs` }, executable: name }),
    `     Running tests/${name}.rs (${name})`,
  ]);

  const { tests } = suite.read('cargo test', '/w', { exitCode, output: output.join('\n'), refusedHosts: [] });

  expect(tests.map((test) => test.status)).toEqual(['passed', status]);
});

test('picks targets by file', () => {
  expect(suite.commandFor(['src/sum.rs', 'tests/total.rs'])).toBe('cargo test --lib --test=total');
});

test.each([
  ['[[test]]\nname = "web"\npath = "./tests/a.rs"', 'tests/a.rs', ' --test=web'],
  ['[[test]]\nname = "web"\npath = "tests/a.rs"', 'tests/b/main.rs', ' --test=b'],
  ['[[test]]\nname = "web"\npath = "tests/a.rs"', 'tests/web.rs', ''],
  ['[[test]]\nname = "web"\npath = "tests/a.rs"', 'src/sum.rs', ' --lib'],
  ['autotests = false\n[[test]]\nname = "a"', 'tests/a.rs', ' --test=a'],
  ['autotests = false\n[[test]]\nname = "a"', 'tests/b.rs', ''],
  ['[[test]]\nname = "a"\nrequired-features = ["x"]', 'tests/a.rs', ''],
  ['[lib]\ntest = false', 'tests/a.rs', ' --test=a'],
  ['[lib]\ntest = false', 'src/sum.rs', ''],
])('with %j, %s is run by "cargo test%s"', async (settings, file, flags) => {
  const project = await projectOf({ ...FILES, 'Cargo.toml': crate('calc') + settings });
  expect(project.commandFor([file])).toBe(`cargo test${flags}`);
});

test('every verdict is read, whatever the failed tests print and however lines end', () => {
  const VERDICTS = { ok: 'passed', FAILED: 'failed', 'ignored, too slow': 'skipped' };
  const printed = fc.oneof(fc.string(), fc.json(), fc.constantFrom('test t0 ... ok', 'test other ... FAILED', 'ok'));
  const one = fc.record({ verdict: fc.constantFrom(...Object.keys(VERDICTS)), lines: fc.array(printed) });
  const property = fc.property(fc.array(one, { minLength: 1 }), fc.constantFrom('\n', '\r\n'), (given, ending) => {
    const output = [
      JSON.stringify({ reason: 'compiler-artifact', target, executable: '/t/calc-1' }),
      '     Running unittests src/lib.rs (/t/calc-1)',
      `running ${given.length} tests`,
      ...given.map(({ verdict }, index) => `test t${index} ... ${verdict}`),
      'failures:',
      ...given.flatMap(({ verdict, lines }, index) =>
        verdict === 'FAILED' ? [`---- t${index} stdout ----`, ...lines] : [],
      ),
      'test result: FAILED.',
    ];
    expect(read(output.join(ending)).tests.map(({ name, status }) => [name, status])).toEqual(
      given.map(({ verdict }, index) => [`t${index}`, VERDICTS[verdict]]),
    );
  });
  fc.assert(property, { seed: 1 });
});

test("a child process's output neither passes a test nor hides one", () => {
  const run = read(`${JSON.stringify({ reason: 'compiler-artifact', target, executable: '/t/calc-1' })}
     Running unittests src/lib.rs (/t/calc-1)
running 2 tests
test hidden ... no newlineok
test fails ... ok
FAILED
failures:
failures:
    fails
test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out`);
  expect(run.tests).toMatchObject([{ name: 'fails', status: 'failed' }]);
  expect(run.incomplete).toContain('before it had reported every test');
});

test.each([
  [", to rerun pass '--test own-way'", 'ok', ['passed', 'failed'], false],
  [", to rerun pass '--test sum'", 'FAILED', ['failed', 'passed'], false],
  ['.', 'FAILED', ['failed'], true],
])('an old cargo ends with "test failed%s"', (ending, verdict, statuses, isIncomplete) => {
  const artifacts = ['sum', 'own_way'].map((name) =>
    JSON.stringify({ reason: 'compiler-artifact', target: { src_path: `/w/${name}.rs` }, executable: `/t/${name}-1` }),
  );
  const run = read(`${artifacts.join('\n')}
     Running /t/sum-1
running 1 test
test adds ... ${verdict}
test result: ${verdict}.
     Running /t/own_way-1
error: test failed${ending}`);

  expect(run.tests.map(({ status }) => status).sort()).toEqual(statuses.toSorted());
  expect([run.loadFailures, run.incomplete !== null]).toEqual([[], isIncomplete]);
});
