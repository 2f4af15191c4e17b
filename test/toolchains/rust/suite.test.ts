import { CargoSuite } from '../../../src/toolchains/rust/suite.ts';
import { Targets } from '../../../src/toolchains/rust/targets.ts';

const suite = CargoSuite.of(
  'cargo test',
  new Targets(new Set(['Cargo.toml', 'src/lib.rs', 'src/sum.rs']), new Set(['.'])),
);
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

test('picks targets by file', () => {
  expect(suite.commandFor(['src/sum.rs', 'tests/total.rs'])).toBe('cargo test --lib --test=total');
});
