import { isLateAttempt, modelTier } from '../../../src/core/pipeline/attempts.ts';
import { nearlySpent, overrun } from '../../../src/core/runner/budget.ts';
import { passed, skipped } from '../../../src/core/task/outcome.ts';
import { broken, coded, distinctFailures, errored, found, OVERRUN, run, times, triaged } from './simulation.ts';

const hard = triaged({ difficulty: 'hard' });
const tiers = (task, stage) => task.given(stage).map((state) => modelTier(state, stage));
const recoveries = ({ trail }) => [...trail.matchAll(/verify ((?:(?!verify).)*?) code/g)].map(([, between]) => between);

describe('retries after a failed attempt', () => {
  test.each([
    [3, { difficulty: 'easy' }, 5],
    [5, { difficulty: 'hard' }, 9],
    [5, { difficulty: 'hard', confidence: 0.6 }, 5],
    [2, { difficulty: 'hard', confidence: 0.59 }, 5],
    [4, { difficulty: 'hard' }, 4],
    [1, { difficulty: 'easy' }, 1],
  ])('%i attempts for %j under a limit of %i', (expected, triage, attempts) => {
    const task = run({ triage: triaged(triage), verify: distinctFailures(9) }, { attempts });
    expect(task.given('code')).toHaveLength(expected);
    expect(task.state).toMatchObject({ status: 'failed', stop: { cause: 'attempts' }, commit: null });
  });

  test('the second attempt follows a look at the failure, and the third a search', () => {
    expect(recoveries(run({ verify: distinctFailures(2) }))).toEqual([
      'locate debug reflect',
      'locate debug reflect search',
    ]);
  });

  test('a hard task searches one attempt earlier', () => {
    expect(recoveries(run({ triage: hard, verify: distinctFailures(1) }))).toEqual(['locate debug reflect search']);
  });

  test.each([
    ['runtime', 'locate debug reflect'],
    ['import', 'locate reflect'],
    ['timeout', 'locate reflect'],
    ['patch', 'reflect'],
  ])('a failure of type %s is followed by: %s', (type, expected) => {
    expect(recoveries(run({ verify: broken(type) }))).toEqual([expected]);
  });

  test('the coder is given what was found out about the last failure, and nothing stale', () => {
    const [, second, third] = run({ verify: [broken('assertion'), broken('import')] }).given('code');
    expect(second).toMatchObject({ notes: { debug: 'x is 3.' }, attempts: [{ reflection: 'Off by one.' }] });
    expect(third.notes).toMatchObject({ debug: null, search: 'Seen before.' });
  });

  test('an attempt builds on the last change only if the frozen tests passed on it', () => {
    const verify = [broken('assertion', { frozenPassed: true }), broken('runtime')];
    const task = run({ triage: hard, verify, reviewer: found('high') });
    expect(task.given('code').map(({ attemptBaseTree }) => attemptBaseTree)).toEqual(['red', 'try-1', 'red', 'try-3']);
  });

  test('from the third attempt the edit is narrowed, and the escalation model codes', () => {
    const task = run({ triage: hard, verify: distinctFailures(3) }, { hasEscalation: true });
    expect(task.given('code').map(isLateAttempt)).toEqual([false, false, true, true]);
    expect(tiers(task, 'code')).toEqual(['primary', 'primary', 'escalation', 'escalation']);
    expect(tiers(task, 'reviewer')).toEqual(['primary']);
  });

  test("the guard's objection costs an attempt, and the change is never run", () => {
    expect(run({ guard: broken('patch') }).trail).toContain('code guard reflect code guard verify');
  });
});

describe('stopping rules', () => {
  const sameTree = { triage: hard, code: times(5, () => coded('same')), verify: distinctFailures(5) };
  const syntax = { triage: hard, verify: distinctFailures(5, { type: 'syntax' }) };
  const sameFailure = { triage: hard, verify: times(5, () => broken('assertion')) };

  test.each([
    ['same-tree', sameTree, 2],
    ['syntax', syntax, 2],
    ['same-failure', sameFailure, 3],
  ])('%s fails the task early, once the escalation model has had a try', (cause, script, attempts) => {
    const [plain, escalated] = [run(script), run(script, { hasEscalation: true })];
    expect([plain.ending, escalated.ending]).toEqual([`failed: ${cause}`, `failed: ${cause}`]);
    expect(plain.given('code')).toHaveLength(attempts);
    expect(tiers(escalated, 'code')).toEqual(['primary', 'primary', 'escalation']);
  });

  test("the escalation model's try stays within the repository's limit", () => {
    expect(run(syntax, { hasEscalation: true, attempts: 2 }).given('code')).toHaveLength(2);
  });

  test('identical failures count only in a row', () => {
    const verify = ['syntax', 'runtime', 'syntax', 'runtime'].map((type) => broken(type));
    expect(run({ triage: hard, verify }).ending).toBe('succeeded');
  });

  test('a spent budget comes before the arbiter', () => {
    const task = run({ reviewer: times(2, () => found('high')), arbiter: OVERRUN });
    expect(task.state.stop).toEqual({ cause: 'budget', overrun: OVERRUN });
    expect(task.retry().run().trail).toMatch(/^arbiter/);
  });

  test('a missing environment comes before loop detection, and costs no attempt', () => {
    const task = run({ ...sameTree, verify: [broken('assertion'), broken('environment')] });
    expect(task.ending).toBe('waiting: environment');
    expect(task.state.attempts).toHaveLength(1);
    expect(task.retry().run().trail).toMatch(/^verify quality/);
  });

  test('a deadlock comes before loop detection and before the last attempt', () => {
    const task = run({ code: times(2, () => coded('same')), reviewer: times(2, () => found('high')) }, { attempts: 2 });
    expect(task.given('arbiter')).toHaveLength(1);
    expect(task.ending).toBe('succeeded');
  });

  test('a loop is reported before used-up attempts', () => {
    expect(run(syntax, { attempts: 2 }).ending).toBe('failed: syntax');
  });

  test('a blocked coder makes the task wait', () => {
    expect(run({ code: passed({ status: 'blocked', reason: 'No key.' }) }).ending).toBe('waiting: blocked');
  });
});

describe('errors', () => {
  const down = times(9, () => errored());

  test('a stage is tried again, then on the fallback model, and then the task waits', () => {
    expect(tiers(run({ code: down }), 'code')).toEqual(['primary', 'primary']);
    const task = run({ code: down }, { hasFallback: true });
    expect(tiers(task, 'code')).toEqual(['primary', 'primary', 'fallback']);
    expect(task.state.stop).toEqual({ cause: 'errored', stage: 'code', reason: 'The model is down.' });
  });

  test.each(['code', 'guard', 'verify', 'reviewer', 'tester', 'security'])(
    'an errored or skipped %s neither passes nor uses an attempt',
    (stage) => {
      for (const outcomes of [down, skipped('Not today.')]) {
        const task = run({ [stage]: outcomes }, { attempts: 1 });
        expect(task.state).toMatchObject({ status: 'waiting', attempts: [], commit: null });
        expect(task.retry().run().trail).toMatch(new RegExp(`^${stage}.* deliver$`));
      }
    },
  );

  test('errors count only in a row', () => {
    expect(run({ code: [errored(), undefined, errored()], verify: distinctFailures(1) }).ending).toBe('succeeded');
  });

  test('what only a person can fix is not tried again', () => {
    expect(run({ code: errored('never') }, { hasFallback: true }).given('code')).toHaveLength(1);
  });

  test('a model that refuses is asked once, and then the fallback or a person', () => {
    const refusals = times(9, () => errored('fallback'));
    expect(tiers(run({ code: refusals }), 'code')).toEqual(['primary']);
    expect(tiers(run({ code: refusals }, { hasFallback: true }), 'code')).toEqual(['primary', 'fallback']);
    expect(run({ locate: refusals }).ending).toBe('waiting: errored');
  });

  test('a long rate limit is waited out, within the same round', () => {
    const task = run({ tester: errored({ at: '2030-01-01T00:00:00.000Z' }) });
    expect(task.ending).toBe('waiting: time');
    expect(task.send({ type: 'wake' }).run().trail).toBe('tester reviewer security commit deliver');
    expect(task.state.round).toBe(1);
  });
});

describe('budgets', () => {
  const limits = { usd: 5, tokens: 1000, minutes: null };
  const budget = (used) => [{ scope: 'task', limits, used: { usd: 0, tokens: 0, minutes: 1e6, ...used } }];

  test('warn at 80% and stop at 100%', () => {
    expect(nearlySpent(budget({ usd: 3.99 }))).toEqual([]);
    expect(nearlySpent(budget({ usd: 4 }))).toEqual([{ scope: 'task', unit: 'usd', used: 4, limit: 5 }]);
    expect(overrun(budget({ usd: 4.99 }))).toBeNull();
    expect(overrun(budget({ tokens: 1000 }))).toMatchObject({ unit: 'tokens' });
  });
});

test('a code stage with no winner costs an attempt, and nothing is verified', () => {
  const task = run({ code: distinctFailures(3) });

  expect(task.ending).toBe('failed: attempts');
  expect(task.given('code').map(({ attempts }) => attempts.length)).toEqual([0, 1, 2]);
  expect(task.given('verify')).toEqual([]);
});
