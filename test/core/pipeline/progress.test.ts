import { summarise } from '../../../src/core/pipeline/progress.ts';
import { skipped } from '../../../src/core/task/outcome.ts';
import { broken, distinctFailures, errored, found, review, ruled, run, stages, times, verified } from './simulation.ts';

const GREEN = { reviewer: 'success', tester: 'success', security: 'success', quality: 'success' };
const steps = (state) => Object.fromEntries(summarise(state).steps.map(({ stage, status }) => [stage, status]));

describe('check runs', () => {
  test.each([
    ['all passed', {}, {}],
    ['lesser findings', { reviewer: found('medium') }, {}],
    ['a blocking finding', { security: found('high') }, { security: 'failure' }],
    ['failing tests', { verify: broken('assertion') }, { tester: 'failure' }],
    ['no proof', { verify: verified({ proof: { status: 'unproven', reason: '' } }) }, { tester: 'neutral' }],
    ['no tests', { verify: verified({ proof: { status: 'not-needed' }, extent: 'none' }) }, { tester: 'neutral' }],
    ['unseen files', { reviewer: review([], ['big.js']) }, { reviewer: 'action_required' }],
    ['an errored gate', { security: errored('never') }, { security: 'action_required' }],
  ])('%s', (_, script, expected) => {
    expect(run(script, { kind: 'review' }).checks).toEqual({ ...GREEN, ...expected });
  });

  const unproven = { verify: times(2, () => verified({ proof: { status: 'unproven', reason: '' } })) };

  test.each([
    [{}, 'action_required'],
    [{ kind: 'revise', parentKind: 'fix' }, 'action_required'],
    [{ kind: 'review', parentKind: 'fix' }, 'action_required'],
    [{ kind: 'revise' }, 'neutral'],
  ])('an unproven change of %j is %s until it is accepted', (options, expected) => {
    const task = run(unproven, options);
    expect(task.checks.tester).toBe(expected);
    expect(task.send({ type: 'accept', by: 'maya' }).checks.tester).toBe('neutral');
  });

  test("neither the arbiter nor another tree's acceptance lets an unproven change pass", () => {
    const task = run({ ...unproven, tester: times(2, () => found('high')), arbiter: ruled('approve') });
    task.state = { ...task.state, accepted: { tree: 'another', by: 'maya' } };
    expect([task.state.candidate.verdicts.tester.status, task.checks.tester]).toEqual(['dismissed', 'action_required']);
  });

  // GitHub lets `neutral` and `skipped` satisfy a required check.
  describe.each([
    ['verify', 'tester'],
    ['tester', 'tester'],
    ['reviewer', 'reviewer'],
    ['security', 'security'],
  ])('when %s does not finish, the %s check blocks a merge', (stage, check) => {
    test.each([errored('never'), skipped('Not now.'), broken('environment')])('after %j', (outcome) => {
      const task = run({ [stage]: outcome }, { kind: 'review' });
      expect(task.checks[check]).toBe('action_required');
      expect(task.send({ type: 'cancel', cancellation: { cause: 'stopped' } }).checks[check]).toBe('cancelled');
    });
  });

  test('dismissed findings are neutral', () => {
    const task = run({ reviewer: times(2, () => found('high')), arbiter: ruled('approve') });
    expect(task.checks).toEqual({ ...GREEN, reviewer: 'neutral' });
  });

  test('quality has a check only when it ran', () => {
    expect(run({}, stages({ quality: true })).checks).toEqual({ ...GREEN, quality: 'success' });
    expect(run({ quality: skipped('No linter.') }, stages({ quality: true })).checks).not.toHaveProperty('quality');
  });

  test('a route with no gates skips them', () => {
    expect(Object.values(run({}, { kind: 'question' }).checks)).toEqual(['skipped', 'skipped', 'skipped']);
  });

  test('a published change that never reached the gates is green nowhere', () => {
    const task = run({ verify: distinctFailures(3) }).send({ type: 'publish' });
    expect(task.run().checks).toEqual({ reviewer: 'action_required', tester: 'failure', security: 'action_required' });
  });

  test('cancelling concludes only the checks that were still open', () => {
    const task = run({ security: errored('never') }).send({ type: 'cancel', cancellation: { cause: 'stopped' } });
    expect(task.checks).toEqual({ ...GREEN, security: 'cancelled' });
  });
});

describe('steps', () => {
  test('show what is done, under way and to come', () => {
    const [state] = run({ locate: errored('never') }).given('verify');
    expect(steps(state)).toMatchObject({ locate: 'skipped', guard: 'passed', verify: 'running', reviewer: 'due' });
    expect(summarise(state)).toMatchObject({ attempt: { number: 1, of: 3 }, publishable: false });
  });

  test('show the arbiter while it runs', () => {
    const [state] = run({ reviewer: times(2, () => found('high')) }).given('arbiter');
    expect(steps(state)).toMatchObject({ reviewer: 'failed', arbiter: 'running' });
  });

  test('show a failed task at its last attempt, also once that is published', () => {
    const task = run({ verify: distinctFailures(1) }, { attempts: 1 });
    expect(summarise(task.state)).toMatchObject({ attempt: { number: 1, of: 1 }, publishable: true });
    expect(steps(task.state)).toMatchObject({ locate: 'passed', code: 'passed', verify: 'failed' });
    expect(steps(task.state)).not.toHaveProperty('reflect');
    expect(summarise(task.send({ type: 'publish' }).run().state).attempt).toEqual({ number: 1, of: 1 });
  });

  test('count the attempt whose push was refused', () => {
    expect(summarise(run({ verify: distinctFailures(1), deliver: broken('patch') }).state).attempt).toEqual({
      number: 2,
      of: 3,
    });
  });
});
