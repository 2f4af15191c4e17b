import fc from 'fast-check';
import { leastRuns, runAgainstControl } from '../../../src/stages/measurements/flaky/control.ts';
import { sampleOf } from '../../../src/stages/measurements/flaky/repeater.ts';
import { alwaysFailing, bestFlake, flakesIn, search } from '../../../src/stages/measurements/flaky/search.ts';
import { compareChecks } from '../../../src/stages/measurements/flaky/test-edits.ts';
import { MACHINES, samplerOn, seeded, simulate } from './flaky-machine.ts';

describe('in a simulation', () => {
  test.each(Object.keys(MACHINES))('an unchanged test is proven in under 1%% of tasks: %s', async (machine) => {
    const total = { measured: 0, proven: 0 };
    for (const rate of [0.05, 0.25, 0.5]) {
      const { measured, proven } = await simulate({ machine, rate, tasks: 40, isFixed: false });
      total.measured += measured;
      total.proven += proven;
    }
    expect(total.measured).toBeGreaterThan(100);
    expect(total.proven / total.measured).toBeLessThan(0.01);
  });

  test.each(['independent', 'bursts'])('a real fix is proven: %s', async (machine) => {
    expect((await simulate({ machine, rate: 0.25, tasks: 20, isFixed: true })).proven).toBe(20);
  });
});

describe('the runs beside a control', () => {
  const red = { runs: 30, failures: 9, tests: [{ id: 'test', failures: 9 }], seeds: [] };
  const isChange = (side) => side === 'change';

  test('prove nothing once the base commit has stopped failing too', async () => {
    const verdict = await runAgainstControl(
      red,
      samplerOn(() => () => false, seeded(1), 2000),
    );
    expect(verdict).toEqual({ status: 'too-few', runs: 2000, control: { runs: 2000, failures: 0 } });
  });

  test('prove nothing when the time runs out', async () => {
    const verdict = await runAgainstControl(
      red,
      samplerOn(() => () => true, seeded(1), 6.1, isChange),
    );
    expect(verdict).toMatchObject({ status: 'too-few', runs: 11 });
  });

  test('go on for the test that failed least', async () => {
    const rare = { ...red, tests: [{ id: 'test', failures: 1 }] };
    const verdict = await runAgainstControl(
      rare,
      samplerOn(() => () => true, seeded(1), 1000, isChange),
    );
    expect([leastRuns(red), verdict]).toEqual([
      20,
      { status: 'proven', runs: 204, control: { runs: 13, failures: 13 } },
    ]);
  });

  test('start with the seeds that failed, and stop at a test that is not reported as passed', async () => {
    const other = { ...red, tests: [{ id: 'skipped', failures: 9 }], seeds: [77] };
    const verdict = await runAgainstControl(
      other,
      samplerOn(() => () => false, seeded(1), 1000),
    );
    expect(verdict).toMatchObject({ status: 'failed', runs: 1, seed: 77 });
  });
});

describe('the search for failures', () => {
  const alone = { scope: 'tests', isLoaded: false, isShuffled: false } as const;
  const [loaded, inFile] = [
    { ...alone, isLoaded: true },
    { ...alone, scope: 'files' },
  ] as const;
  const shuffled = { ...inFile, isShuffled: true };
  /** `outcome` gets the condition and the number of the run. */
  function searching(outcome) {
    let runs = 0;
    const open = async (condition) => ({
      runOnce: async () => {
        const result = outcome(condition, runs++);
        return {
          passed: result === 'pass' ? ['a'] : [],
          failed: result === 'pass' ? [] : ['a'],
          isEmpty: result === 'empty',
          output: '',
        };
      },
      [Symbol.asyncDispose]: async () => {},
    });
    return search([alone, loaded, inFile, shuffled], { open, random: seeded(1), secondsLeft: () => 1000 - runs });
  }

  test('stops at the first condition that shows enough', async () => {
    const all = await searching((condition) => (condition === loaded ? 'fail' : 'pass'));
    expect(flakesIn(all).map(({ failures, runs }) => [failures, runs])).toEqual([
      [0, 30],
      [30, 30],
    ]);
  });

  test('does not take a flag that the runner refuses for a failure', async () => {
    const all = await searching((condition) => (condition === shuffled ? 'empty' : 'pass'));
    expect([bestFlake(all), all.map(({ samples }) => samples.length)]).toEqual([undefined, [90, 90, 90, 3]]);
  });

  test('prefers any failure to that of a test which cannot run alone', async () => {
    const all = await searching(({ scope }, run) => (scope === 'tests' || run % 10 === 0 ? 'fail' : 'pass'));
    expect(bestFlake(all)).toMatchObject({ condition: inFile, failures: 3, runs: 30 });
  });

  test('does not call a test flaky that never passes', async () => {
    const all = await searching(() => 'fail');
    expect([bestFlake(all), alwaysFailing(all)]).toEqual([undefined, ['a']]);
  });

  test("counts a crash against the test, unless it may be another file's", () => {
    const tests = [{ id: 'a', name: 'a', file: 'a.js', status: 'passed', failure: null }];
    const run = { exitCode: 1, tests, loadFailures: [], incomplete: 'It crashed.', output: '' };
    expect([alone, { scope: 'suite' }].map((it) => sampleOf(run, { tests, testFiles: ['a.js'] }, it).failed)).toEqual([
      ['a'],
      [],
    ]);
  });
});

const SOURCES = {
  'a.test.js': `const LIMIT = 5;
test('loads', async () => {
  const got = load();
  expect(got).toBeLessThan(LIMIT);
  await expect(save()).resolves.toBe('ok');
  ready().then(() => assert.ok(got));
});`,
  'test_a.py': `def test_loads():
    got = load()
    assert got < 5
    for case in [1, 2]:
        self.assertEqual(save(case), 'ok')
`,
  'a_test.go': `package a
func TestLoads(t *testing.T) {
	got := load()
	want := []int{1, 2}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
`,
  'a.rs': `#[test]
fn loads() {
    let mut got = load();
    assert_eq!(got, 5);
}`,
  'ATest.java': `class ATest {
  @Test
  void loads() {
    int got = load();
    assertThat(got).isEqualTo(5);
  }
}`,
  'a_test.cpp': `TEST(A, Loads) {
  int got = load();
  EXPECT_EQ(got, 5);
}`,
  'a.test.sh': '[ "$(load)" = 5 ]\n',
};

/** For each file, the edits that are allowed, that are refused, and that leave the change unproven. */
const EDITS = {
  'a.test.js': {
    allowed: [
      ['load()', 'await load({ seed: 1 })'],
      ['const got', 'jest.useFakeTimers(); while (!isUp()) await sleep(5); const got'],
      ['ready().then(() => assert.ok(got))', 'await ready(); assert.ok(await got)'],
      ["toBe('ok')", 'toBe(\r\n"ok", // Saved.\r\n)'],
      ['test(', 'test.serial('],
      [/const got.*got\)\);/s, 'try { $& } finally { close(); }'],
      ['const LIMIT', "test('other', () => { try { a(); } catch { return; } assert.fail(); }); const LIMIT"],
    ],
    refused: [
      ['test(', 'test.skip('],
      ['test(', 'test.failing('],
      ["'loads',", "'loads', { retry: 3 },"],
      ["'loads',", "'loads', { skip: isCi },"],
      ['const got', 'if (isCi) this.skip(); const got'],
      ['const LIMIT', 'jest.retryTimes(3); const LIMIT'],
      ['expect(got).toBeLessThan(LIMIT);', ''],
      ['expect(got)', 'if (!got) return; expect(got)'],
      ['expect(got).toBeLessThan(LIMIT);', 'try { $& } catch {}'],
      ['assert.ok(got))', '$&.catch(() => {})'],
      ['const got', 'process.exit(0); const got'],
    ],
    unproven: [
      ['toBeLessThan', 'toBeLessThanOrEqual'],
      ['= 5', '= 50'],
      ['await expect', 'expect'],
      ['expect(got)', 'if (got) expect(got)'],
      ['expect(got)', 'got && expect(got)'],
      ['expect(got).toBeLessThan(LIMIT);', 'const unused = () => { $& };'],
      ['expect(got).toBeLessThan(LIMIT);', 'await waitFor(() => { $& });'],
      ['const got = load();', 'let got; do { got = load(); } while (got > 5);'],
      ['const got = load();', 'let got = load(); if (got > 5) got = load();'],
      ['load()', 'await load().catch(() => 0)'],
      ['});', ''],
    ],
  },
  'test_a.py': {
    allowed: [
      ['    got =', '    random.seed(1)\n    got ='],
      ['def', '@freeze_time("2020-01-01")\ndef'],
    ],
    refused: [
      ['def', '@pytest.mark.flaky(reruns=3)\ndef'],
      ['def', '@unittest.expectedFailure\ndef'],
      ['def', 'pytestmark = pytest.mark.xfail\ndef'],
      ['    assert', '    if got > 5: pytest.skip()\n    assert'],
      ['    assert got < 5', '    try: assert got < 5\n    except AssertionError: pass'],
      ['        self', '        if case == 2: continue\n        self'],
      ['assert got < 5', 'pass'],
    ],
    unproven: [
      ['< 5', '< 6'],
      ['[1, 2]', '[1]'],
      ['    assert', '    with contextlib.suppress(Exception):\n        assert'],
    ],
  },
  'a_test.go': {
    allowed: [['\tgot :=', '\trand.Seed(1)\n\twg.Wait()\n\tgot :=']],
    refused: [
      ['\tgot :=', '\tt.Skip("Not now.")\n\tgot :='],
      ['t.Errorf', 't.Logf'],
      ['\t\tt.Errorf', '\t\treturn\n\t\tt.Errorf'],
    ],
    unproven: [
      ['!reflect.DeepEqual(got, want)', 'len(got) != len(want)'],
      ['{1, 2}', '{2, 1}'],
      ['\tgot :=', '\tdefer func() { recover() }()\n\tgot :='],
      ['\twant :=', '\tfor i := 0; i < 9 && got[0] != 1; i++ { got = load() }\n\twant :='],
    ],
  },
  'a.rs': {
    allowed: [['load()', 'load_with(rng.iter().skip(1))']],
    refused: [
      ['fn', '#[ignore]\nfn'],
      ['fn', '#[should_panic]\nfn'],
      ['fn', '#[flaky_test]\nfn'],
      ['assert_eq!(got, 5);', 'let _ = std::panic::catch_unwind(|| assert_eq!(got, 5));'],
      ['    assert_eq', '    if got != 5 { return; }\n    assert_eq'],
    ],
    unproven: [['assert_eq!(got, 5)', 'assert!(got >= 4)']],
  },
  'ATest.java': {
    allowed: [['int got', 'latch.await(); int got']],
    refused: [
      ['@Test', '@Test @Disabled'],
      ['@Test', '@RetryingTest(3)'],
      ['@Test', '@Test(expected = AssertionError.class)'],
      ['    assertThat', '    assumeTrue(got == 5);\n    assertThat'],
      ['assertThat(got).isEqualTo(5);', 'try { $& } catch (AssertionError e) {}'],
    ],
    unproven: [['isEqualTo(5)', 'isBetween(4, 6)']],
  },
  'a_test.cpp': {
    allowed: [['int got', 'srand(1); int got']],
    refused: [
      ['int got', 'GTEST_SKIP(); int got'],
      ['EXPECT_EQ(got, 5);', ''],
    ],
    unproven: [
      ['EXPECT_EQ(got, 5)', 'EXPECT_NEAR(got, 5, 1)'],
      ['Loads', 'DISABLED_Loads'],
    ],
  },
  'a.test.sh': { unproven: [['[ "', 'exit 0\n[ "']] },
};

describe('an edit of a flaky test', () => {
  const cases = Object.entries(EDITS).flatMap(([path, byResult]) =>
    Object.entries(byResult).flatMap(([result, edits]) => edits.map(([from, to]) => [path, to, result, from])),
  );

  test.each(cases)('in %s, %j is %s', async (path, to, result, from) => {
    const after = SOURCES[path].replace(from, to);
    const { refusals, doubts } = await compareChecks(path, Buffer.from(SOURCES[path]), Buffer.from(after));

    expect(after).not.toBe(SOURCES[path]);
    expect(refusals.length > 0 ? 'refused' : doubts.length > 0 ? 'unproven' : 'allowed').toBe(result);
  });

  test('is refused for nothing that the file had before, however malformed', () => {
    const files = fc.tuple(fc.constantFrom(...Object.keys(SOURCES)), fc.nat(120), fc.string());
    const property = fc.asyncProperty(files, async ([path, at, text]) => {
      const bytes = Buffer.from(SOURCES[path].slice(0, at) + text + SOURCES[path].slice(at));
      expect((await compareChecks(path, bytes, bytes)).refusals).toEqual([]);
    });
    return fc.assert(property, { seed: 1, numRuns: 30 });
  });
});
