import fc from 'fast-check';
import { describeFacts, testAdvice } from '../../src/features/learning/facts.ts';
import { lessonSchema } from '../../src/features/learning/lessons/lesson.ts';
import { COMMENT, describeTeaching, lessonsComment } from '../../src/features/learning/lessons/messages.ts';
import { findCommand } from '../../src/hosts/github/commands/parse.ts';
import { checkOutput } from '../../src/messages/check-run.ts';
import { describeFigures, milestoneLine } from '../../src/messages/cost.ts';
import { describeEvidence } from '../../src/messages/evidence.ts';
import { change, FROZEN, Simulation, verified } from '../core/pipeline/simulation.ts';

function stateWith(details) {
  const candidate = { change: change('tree'), verdicts: {}, evidence: verified(details).output };
  return { ...new Simulation().state, kind: 'fix', candidate };
}

const evidenceText = (details) => describeEvidence(stateWith(details), 'abcdef012345');

test('edited tests whose original version fails are listed, up to five', () => {
  expect(evidenceText({ rewritten: [] })).not.toContain('original version');
  expect(evidenceText({ rewritten: [...'abcdefg'] })).toContain(
    'Edited tests whose original version now fails: `a`, `b`, `c`, `d`, `e` and 2 more.',
  );
});

test.each([
  [
    'node:test',
    'AssertionError: one short\n\n5 !== 6\n\n    at TestContext.<anonymous> (a.test.js:3:9)',
    'AssertionError: one short\n5 !== 6',
  ],
  [
    'pytest',
    'AssertionError: assert 5 == 6\ndef test_a():\n>       assert total() == 6',
    'AssertionError: assert 5 == 6',
  ],
  ['go', '    a_test.go:7: got 5\n--- FAIL: TestA (0.00s)\n', '    a_test.go:7: got 5'],
  ['cargo', 'assertion failed\n  left: 5\nnote: run with `RUST_BACKTRACE=1`', 'assertion failed\n  left: 5'],
])("the failure on base is the test's own message, without what %s puts around it", (_, message, shown) => {
  const proof = { status: 'proven', command: 'test', frozen: { ...FROZEN, tests: [{ id: 'a', name: 'a', message }] } };
  expect(evidenceText({ proof })).toContain(`Without the change it fails with:\n\n\`\`\`text\n${shown}\n\`\`\``);
});

test('the lines that no test needs are listed, and so is a search for them that ran out of time', () => {
  const unguarded = [{ path: 'a.js', line: 3, lines: 2 }];
  expect(evidenceText({ unguarded, mutation: { tried: 2, of: 5, byWholeSuite: true } })).toMatch(
    /no test needs: `a.js:3-4`\.\n\n.*ran out after 2 of 5 trials/,
  );
});

test('the tester check names each runtime, the file that asked for it, and a version that differs', () => {
  const asked = { version: '20.9', file: '.nvmrc' };
  const runtimes = [{ runtime: 'node', version: '20.12.2', origin: 'fetched', asked, deviation: 'There is no 20.9.' }];
  const { summary } = checkOutput(stateWith({ runtimes }), 'tester', 'success', 'abcdef012345');
  expect(summary).toContain('Node 20.12.2 (from conda-forge); `.nvmrc` asks for `20.9`.');
  expect(summary).toContain('There is no 20.9. Node 20.12.2 was used.');
});

test('the tester check says when the install fell back', () => {
  const state = stateWith({ installWarnings: ["Today's packages were used."] });
  expect(checkOutput(state, 'tester', 'success', 'abcdef012345').summary).toContain("- Today's packages were used.");
});

test('incomplete results are shown with their cause, and never as a passing suite', () => {
  const proof = { status: 'unproven', reason: 'The results are incomplete.' };

  expect(evidenceText({ proof, passed: 3, incomplete: 'The runner wrote no report.' })).toBe(
    [
      '**Unproven.** The results are incomplete.',
      '- 3 tests passed, but the results of `npm test` are incomplete:',
      '```text\nThe runner wrote no report.\n```',
    ].join('\n\n'),
  );
});

const UNPRICED = {
  ...{ tasks: 1, followUps: 0, provable: 0, proven: 0, opened: 0, merged: 0, edited: 0, closed: 0, tokens: 900 },
  ...{ provenShare: null, mergeRate: null, attempts: null, minutesToPull: null, usd: null, usdPerMerged: null },
};

test('only what was measured is shown', () => {
  expect(describeFigures({ ...UNPRICED, tasks: 0 })).toBeNull();
  expect(describeFigures(UNPRICED)).toBe('**In this repository:** 1 task so far.\n\n- Spent: 900 tokens, cost unknown');
  expect(describeFigures({ ...UNPRICED, provable: 300, proven: 299 })).toContain('99% (299 of 300)');
});

test('a milestone is one line, with a cost only where it is known', () => {
  const line = (usdPerMerged) => milestoneLine({ number: 50, figures: { opened: 40, merged: 30, usdPerMerged } });

  expect(line(0.5)).toMatch(/^.*50th task.*40 pull requests opened and 30 merged so far, at \$0\.50 for each merge\.$/);
  expect(line(null)).not.toMatch(/\$|unknown/);
});

test('facts are described briefly, and only when there are some', () => {
  const none = { commands: [], failing: [], flaky: [] };
  const failing = Array.from({ length: 40 }, (_, index) => `@everyone ${index}`);

  expect([testAdvice({ ...none, commands: ['make'] }), describeFacts(none)]).toEqual(['', null]);
  expect(
    testAdvice({ ...none, failing })
      .split('\n')
      .slice(10),
  ).toEqual(['- @everyone 9', '- and 30 more']);
  expect(describeFacts({ ...none, failing })).toContain('`@everyone 9` and more');
});

const stored = (text, id, type = 'rule') => ({ id, ...lessonSchema.parse({ text, source: { type } }) });

test('whatever a rule says, its confirmation and its listing mention nobody and command nothing', () => {
  const text = fc.array(fc.constantFrom('@ada', '\n', '/agent stop', '<img src=x>', ' ', 'word', '\0'));
  fc.assert(
    fc.property(text, (parts) => {
      const rule = stored(parts.join(''), 1);
      for (const reply of [describeTeaching({ ...rule, type: 'saved' }, COMMENT), lessonsComment([rule])]) {
        expect(reply).not.toMatch(/@ada|<img/);
        expect(findCommand(reply)).toBeNull();
      }
    }),
    { seed: 7, numRuns: 100 },
  );
});

test('thousands of long lessons fit in one comment, which says how many are left out', () => {
  const all = Array.from({ length: 3000 }, (_, i) => stored('表'.repeat(500), i + 1, i < 100 ? 'rule' : 'review'));
  const comment = lessonsComment(all);
  expect(Buffer.byteLength(comment)).toBeLessThan(45_000);
  expect(comment).toMatch(/And 2,9\d\d more/);
});

test('an oversized rule is refused with the limit', () => {
  expect(describeTeaching({ type: 'too-long', length: 1200 }, COMMENT)).toContain(
    '1,200 characters, and the limit is 500',
  );
});
