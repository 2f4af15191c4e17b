import { allowedRulings } from '../../../src/core/pipeline/arbitration.ts';
import {
  broken,
  disputed,
  errored,
  FROZEN,
  found,
  moved,
  review,
  ruled,
  run,
  stages,
  times,
  triaged,
} from './simulation.ts';

const repeated = (count = 2, severity = 'high') => times(count, () => found(severity));
const hard = triaged({ difficulty: 'hard' });

describe('verdicts', () => {
  const blockedBy = (gate, reviewMode) =>
    ['critical', 'high', 'medium', 'low'].filter(
      (severity) => run({ [gate]: found(severity) }, { reviewMode }).state.attempts.length > 0,
    );

  test.each([
    ['paranoid', ['critical', 'high', 'medium', 'low']],
    ['strict', ['critical', 'high', 'medium']],
    ['standard', ['critical', 'high']],
    ['custom', ['critical', 'high']],
    ['relaxed', ['critical']],
  ])('%s blocks on %j', (mode, severities) => {
    expect(blockedBy('reviewer', mode)).toEqual(severities);
  });

  test('no mode lets a serious security finding through', () => {
    expect(blockedBy('security', 'relaxed')).toEqual(['critical', 'high']);
  });

  test("all gates finish before the coder runs again, and all judge the coder's answer", () => {
    const task = run({ reviewer: found('high'), security: found('critical') });
    expect(task.state.attempts[0].cause.objections.map(({ check }) => check)).toEqual(['reviewer', 'security']);
    expect(task.given('tester')).toHaveLength(2);
  });

  test('any new lint finding goes back to the coder before a gate is paid for', () => {
    expect(run({ quality: found('low') }, stages({ quality: true })).trail).toContain('quality reflect code');
  });

  test.each(['quality', 'reviewer'])('a %s that did not see everything lets nothing be pushed', (check) => {
    const task = run({ [check]: review([], ['big.js']) }, stages({ quality: true }));
    expect(task.state).toMatchObject({ stop: { cause: 'errored', stage: check }, commit: null });
    expect(task.retry().run().trail).toBe(`${check} commit deliver`);
  });
});

describe('a deadlock', () => {
  const hearings = (script, options = {}) => run({ triage: hard, ...script }, options).given('arbiter').length;

  test('is a finding repeated by path and category', () => {
    expect(hearings({ reviewer: [found('high'), found('critical', { category: ' Logic', line: 9 })] })).toBe(1);
    expect(hearings({ reviewer: [found('high'), found('high', { path: 'b.js' })] })).toBe(0);
    expect(hearings({ reviewer: found('high'), tester: [review(), found('high')] })).toBe(0);
  });

  test("is a gate's third rejection", () => {
    expect(hearings({ reviewer: times(3, (i) => found('high', { path: `${i}.js` })) })).toBe(1);
  });

  test('is a disputed frozen test; with none frozen, the coder is only blocked', () => {
    expect(hearings({ code: disputed() })).toBe(1);
    expect(run({ code: disputed() }, { kind: 'docs' }).ending).toBe('waiting: blocked');
  });

  test('is never a failing test or a guard rule', () => {
    expect(hearings({ guard: times(2, () => broken('patch')), verify: times(3, () => broken('runtime')) })).toBe(0);
  });

  test('goes to the arbiter twice at most', () => {
    const task = run({ triage: hard, reviewer: repeated(9) });
    expect(task.given('arbiter')).toHaveLength(2);
    expect(task.ending).toBe('failed: attempts');
  });

  test('goes to the arbiter twice at most when the rulings are approvals, too', () => {
    const script = { quality: repeated(9), reviewer: repeated(9), arbiter: times(9, () => ruled('approve')) };
    expect(hearings({ ...script, commit: moved('c1') }, stages({ quality: true }))).toBe(2);
  });
});

describe('rulings', () => {
  test('approve dismisses the findings, and keeps the reason for the check', () => {
    const task = run({ reviewer: repeated(), arbiter: ruled('approve') });
    expect(task.trail).toMatch(/arbiter commit deliver$/);
    expect(task.state.candidate.verdicts.reviewer).toMatchObject({ status: 'dismissed', note: 'Because.' });
  });

  test('approve does not cover what the gate never saw', () => {
    const partial = review(found('high').output.findings, ['big.js']);
    expect(run({ reviewer: [partial, partial], arbiter: ruled('approve') }).ending).toBe('waiting: errored');
  });

  test.each([
    ['a serious security finding', { security: repeated() }],
    ['a deadlock that includes one', { reviewer: repeated(), security: [review(), found('critical')] }],
    ['a frozen test', { code: disputed() }],
  ])('approve cannot dismiss %s', (_, script) => {
    const task = run({ ...script, arbiter: ruled('approve') });
    expect(allowedRulings(task.given('arbiter')[0])).not.toContain('approve');
    expect(task.state).toMatchObject({ stop: { question: expect.stringContaining('not allowed') }, commit: null });
  });

  test('approve can dismiss a lesser security finding', () => {
    const task = run({ security: repeated(2, 'medium'), arbiter: ruled('approve') }, { reviewMode: 'strict' });
    expect(task.ending).toBe('succeeded');
  });

  test('conditions give one more attempt, with the instructions', () => {
    const task = run(
      { reviewer: [...repeated(), found('high', { path: 'b.js' })], verify: [undefined, undefined, broken('runtime')] },
      { attempts: 2 },
    );
    expect(task.given('code')).toHaveLength(3);
    expect(task.given('code')[2].attempts.at(-1).ruling.conditions).toEqual(['Do this.']);
    expect(task.ending).toBe('failed: attempts');
  });

  test('rewrite_test goes back to reproduce, once', () => {
    const task = run({ code: times(2, disputed), arbiter: times(2, () => ruled('rewrite_test')) });
    expect(task.trail).toMatch(/reproduce code arbiter reproduce code arbiter$/);
    expect(task.given('reproduce')[1]).toMatchObject({ frozen: null, resetTree: 'c0-tree' });
    expect(task.ending).toBe('waiting: deadlock');
  });

  test('rewrite_test is not open on a route that has no reproduce stage', () => {
    const task = run({ code: disputed(), arbiter: ruled('rewrite_test') }, { kind: 'revise', frozen: FROZEN });
    expect(task.ending).toBe('waiting: deadlock');
  });

  test('subtask opens an issue, waits for it, and starts again on the new base', () => {
    const task = run({ reviewer: repeated(), arbiter: ruled('subtask') });
    expect(task.state.stop).toEqual({ cause: 'subtask', number: 12 });
    expect(task.send({ type: 'wake' }).run().trail).toMatch(
      /^fetch recall locate prepare reproduce reflect code .* deliver$/,
    );
  });

  test('ask_human waits with the question, and the answer reaches the coder', () => {
    const task = run({ reviewer: repeated(), arbiter: ruled('ask_human') });
    expect(task.state.stop).toEqual({ cause: 'deadlock', question: 'Because.' });
    task.retry('The reviewer is right.').run();
    expect(task.given('code').at(-1)).toMatchObject({
      guidance: ['The reviewer is right.'],
      attemptBaseTree: 'try-2',
      rulings: 0,
    });
  });

  test.each([[[errored(), errored()]], [broken('runtime')]])('no ruling means ask_human', (arbiter) => {
    expect(run({ reviewer: repeated(), arbiter }).ending).toBe('waiting: deadlock');
  });
});
