import { sonarOpinion } from '../../../src/features/sonar/opinion.ts';

const issue = { path: 'a.js', line: 2, rule: 'javascript:S1', message: 'Mend it.' };
const report = (status, issues, failedConditions = []) => ({
  gate: { status, failedConditions },
  issues,
  leftOver: null,
});

test.each([
  ['ERROR', 1],
  ['NONE', 1],
  ['WARN', 0],
  ['OK', 0],
])('under a gate that says %s, a new issue makes %i blocking findings', (status, length) => {
  expect(sonarOpinion(report(status, [issue]), []).findings).toHaveLength(length);
});

test('a gate that fails with no issue blocks all the same', () => {
  expect(sonarOpinion(report('ERROR', [], ['duplication is 9']), []).findings).toMatchObject([
    { path: null, detail: 'duplication is 9' },
  ]);
});

test('an issue that several attempts had is found once', () => {
  const blocking = sonarOpinion(report('ERROR', [issue, { ...issue, line: 5 }]), []).findings;
  const attempt = { candidate: { verdicts: { quality: { blocking } } } };
  const { summary } = sonarOpinion(report('ERROR', [{ ...issue, line: 9 }]), [attempt, attempt]);
  expect(summary).toContain('2 new issues found, 1 resolved.');
});
