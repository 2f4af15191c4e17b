import { describeFacts, testAdvice } from '../../src/features/learning/facts-messages.ts';
import { describeFigures, milestoneLine } from '../../src/messages/cost.ts';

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

test('facts are told briefly, and only when there are some', () => {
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
