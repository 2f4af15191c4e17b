import { apply } from '../../../src/core/pipeline/apply.ts';
import { modelTier } from '../../../src/core/pipeline/attempts.ts';
import { bestCandidate, outdatedBy } from '../../../src/core/pipeline/commands.ts';
import { passed } from '../../../src/core/task/outcome.ts';
import { settingsSchema } from '../../../src/core/task/settings.ts';
import {
  broken,
  coded,
  distinctFailures,
  errored,
  found,
  moved,
  OVERRUN,
  pinsAt,
  policy,
  review,
  ruled,
  run,
  Simulation,
  times,
} from './simulation.ts';

const APPROVE = { type: 'approve' };
const PUBLISH = { type: 'publish' };
const STOP = { type: 'cancel', cancellation: { cause: 'stopped' } };
const CHECKED = 'guard verify quality tester reviewer security';

describe('retry and stop', () => {
  test('a retry keeps the history and gives fresh attempts', () => {
    const task = run({ verify: distinctFailures(2), code: [undefined, undefined, OVERRUN] });
    task.retry('Look at b.js.').run({ verify: distinctFailures(9) });
    expect(task.state.attempts.map(({ round }) => round)).toEqual([1, 1, 2, 2, 2]);
    expect(task.given('fetch')).toHaveLength(1);
  });

  test('with no work to lose, a retry takes the current head', () => {
    const task = run({ prepare: broken('environment') });
    expect(task.retry().run({ fetch: passed(pinsAt('c1')) }).state.commit.parents).toEqual(['c1']);
  });

  test('a queued, running or waiting task can be stopped', () => {
    for (const task of [new Simulation(), new Simulation().send({ type: 'start' }), run({ code: OVERRUN })]) {
      expect(task.send(STOP).run().ending).toBe('cancelled: stopped');
    }
  });

  test('nothing reopens a task that was delivered or cancelled', () => {
    const events = [STOP, APPROVE, PUBLISH, { type: 'wake' }, { type: 'start' }, { type: 'retry', policy: policy() }];
    for (const { state } of [run(), run({ commit: OVERRUN }).send(STOP)]) {
      for (const event of events) expect(apply(state, event)).toBe(state);
    }
  });
});

describe('approvals', () => {
  test.each(['fix', 'refactor', 'tests', 'docs'])('nothing is written for a %s before its plan is approved', (kind) => {
    const task = run({}, { kind, planApproval: true });
    expect(task.trail).toBe('fetch recall locate prepare plan');
    expect(task.retry().run().ending).toBe('waiting: plan-approval');
    expect(task.send(APPROVE).run().ending).toBe('succeeded');
  });

  test('guidance brings a new plan, to be approved in its turn', () => {
    const task = run({}, { planApproval: true }).retry('Smaller.').run();
    expect([task.trail, task.ending]).toEqual(['plan', 'waiting: plan-approval']);
  });

  test('a plan that must be approved cannot be skipped', () => {
    expect(run({ plan: errored('never') }, { planApproval: true }).ending).toBe('waiting: errored');
  });

  test('approving the plan does not approve the push', () => {
    const task = run({}, { planApproval: true, pushApproval: 'always' }).send(APPROVE).run();
    expect(task.ending).toBe('waiting: push-approval');
    expect(task.send(APPROVE).run().trail).toBe('commit deliver');
  });

  test('a push is approved for one tree', () => {
    const task = run({}, { pushApproval: 'always' }).send(APPROVE);
    expect(task.run({ commit: moved('c1') }).ending).toBe('waiting: push-approval');
  });

  test('guidance on a push sends the change back to the coder', () => {
    const task = run({}, { pushApproval: 'always' }).retry('Rename it.').run();
    expect(task.given('code')[1].attemptBaseTree).toBe('try-1');
    expect(task.ending).toBe('waiting: push-approval');
  });

  test.each([
    ['never', true, false],
    ['outsiders', false, false],
    ['outsiders', true, true],
    ['always', false, true],
  ])('push_approval: %s, from an outsider: %s', (setting, fromOutsider, expected) => {
    expect(run({}, { pushApproval: setting, fromOutsider }).ending === 'waiting: push-approval').toBe(expected);
  });

  test("an outsider's text that comes midway holds the push, and no retry takes that back", () => {
    const searched = new Simulation().send({ type: 'outsider-text' }).run();
    const retried = run({ code: OVERRUN }).send({
      type: 'retry',
      guidance: null,
      policy: policy(),
      fromOutsider: true,
    });
    for (const task of [searched, retried.run()]) expect(task.retry().run().ending).toBe('waiting: push-approval');
  });

  test('a clean merge is no work of the model, and a resolved conflict is', () => {
    const conflict = passed({ pins: pinsAt('c0'), tree: 'marked', conflicts: ['a.js'], title: 'Merge' });
    const options = { kind: 'update', fromOutsider: true };
    expect(run({}, options).ending).toBe('succeeded');
    expect(run({ merge: conflict }, options).ending).toBe('waiting: push-approval');
    expect(run({}, { ...options, pushApproval: 'always' }).ending).toBe('waiting: push-approval');
  });

  test('publishing waits for approval too, unless it answers the diff of that very tree', () => {
    const task = run({ verify: distinctFailures(3) }, { fromOutsider: true }).send(PUBLISH);
    expect(task.run().ending).toBe('waiting: push-approval');
    expect(task.send(APPROVE).run().state).toMatchObject({ status: 'succeeded', publishing: true });
    expect(run({}, { fromOutsider: true }).send(PUBLISH).run().ending).toBe('succeeded');
  });
});

describe('settings that changed before a retry', () => {
  const retryUnder = (task, changes) => {
    const outdated = outdatedBy(settingsSchema.parse({}), settingsSchema.parse(changes));
    return task.send({ type: 'retry', guidance: null, policy: policy(), outdated });
  };
  const ready = (script = {}) => run(script, { pushApproval: 'always' });

  test('lift the wait for a plan', () => {
    expect(run({}, { planApproval: true }).retry(null, { planApproval: false }).run().ending).toBe('succeeded');
  });

  test.each([
    [{ protected_paths: ['db/'] }, `prepare ${CHECKED} commit deliver`],
    [{ review_mode: 'strict' }, `prepare ${CHECKED} commit deliver`],
    [{ test: 'make check' }, `prepare ${CHECKED} commit deliver`],
    [{ limits: { lines: 5 } }, `prepare ${CHECKED} commit deliver`],
    [{ review_mode: 'custom' }, `fetch locate prepare reproduce code ${CHECKED} commit deliver`],
    [{ limits: { usd: 50 }, push_approval: 'never' }, 'commit deliver'],
  ])('%j brings: %s', (changes, trail) => {
    expect(retryUnder(ready(), changes).run().trail.replace('recall ', '')).toBe(trail);
  });

  test('leave no attempt to publish that the old guard passed', () => {
    const task = run({ verify: distinctFailures(1), code: [undefined, OVERRUN] });
    expect(bestCandidate(task.state)).not.toBeNull();
    expect(bestCandidate(retryUnder(task, { protected_paths: ['db/'] }).run({ code: OVERRUN }).state)).toBeNull();
  });

  test('require proof of a change that was made without', () => {
    const untestable = { reproduce: passed({ status: 'untestable', reason: 'It needs a printer.' }) };
    expect(ready(untestable).retry(null, { proofRequired: true }).run(untestable).ending).toBe('waiting: untestable');
  });
});

test('guidance that comes when only the push is left still reaches the coder', () => {
  const held = { status: 'held', wait: { cause: 'rival', number: 8 } };
  expect(run({ commit: held }).retry('Rename it.').run().given('code')[1].attemptBaseTree).toBe('try-1');
  expect(run({ commit: held }).retry(null).run().trail).toBe('commit deliver');
});

test('a rate limit that does not end goes to the fallback model, and then to a person', () => {
  const limited = { triage: errored({ at: '2030-01-01T00:00:00.000Z' }) };
  const task = run(limited);
  const tiers = [];
  while (task.ending === 'waiting: time')
    tiers.push(modelTier(task.send({ type: 'wake' }).run(limited).state, 'triage'));

  expect([tiers[0], tiers[2], tiers.length, task.ending]).toEqual(['primary', 'fallback', 20, 'waiting: errored']);
});

describe('publish', () => {
  test('pushes the attempt that came furthest, with honest checks', () => {
    const task = run({ reviewer: found('high'), verify: [undefined, ...distinctFailures(2)] });
    expect(task.send(PUBLISH).run().trail).toBe('commit deliver');
    expect(task.state).toMatchObject({ status: 'succeeded', publishing: true, commit: { tree: 'try-1' } });
    expect(task.checks).toEqual({ reviewer: 'failure', tester: 'success', security: 'success', quality: 'success' });
  });

  test.each([
    ['what the guard refused', { guard: times(3, () => broken('patch')) }],
    ['what the guard has not seen', { guard: errored('never') }],
    ['what security vetoed', { security: times(9, () => found('high')) }],
    [
      'what security has not cleared since a veto',
      { security: found('high'), verify: [undefined, ...distinctFailures(2)] },
    ],
    [
      'a tree that security cleared once and vetoed once',
      { code: times(9, () => coded('same')), reviewer: found('high'), security: [review(), found('high')] },
    ],
  ])('never pushes %s', (_, script) => {
    const { state } = run(script);
    expect(['failed', 'waiting']).toContain(state.status);
    expect(apply(state, PUBLISH)).toBe(state);
  });

  test('remembers a veto on the change that it sets aside', () => {
    const task = run({
      reviewer: times(2, () => found('high')),
      security: [review(), found('high')],
      arbiter: OVERRUN,
    });
    task.send(PUBLISH).run({ commit: moved('c1'), verify: errored('never') });
    expect(task.state.candidate.verdicts.guard.status).toBe('passed');
    expect(bestCandidate(task.state)).toBeNull();
  });

  test.each([
    ['fix', { fetch: passed(pinsAt('c1')) }],
    ['update', {}],
  ])('never pushes a %s that was made on an older base', (kind, script) => {
    const task = run({ reviewer: times(2, () => found('high')), arbiter: ruled('subtask') }, { kind });
    expect(bestCandidate(task.state)).not.toBeNull();
    expect(bestCandidate(task.send({ type: 'wake' }).run({ ...script, prepare: OVERRUN }).state)).toBeNull();
  });

  test('has nothing to push for a review', () => {
    expect(bestCandidate(run({ tester: errored('never') }, { kind: 'review' }).state)).toBeNull();
  });
});

describe('a head that moved', () => {
  const lostRace = passed({ status: 'moved' });

  test('has the change applied again and checked once more', () => {
    const task = run({ commit: moved('c1') });
    expect(task.trail).toMatch(new RegExp(`commit prepare ${CHECKED} commit deliver$`));
    expect(task.state).toMatchObject({ commit: { tree: 'on-c1', parents: ['c1'] }, attempts: [] });
  });

  test('sends a conflict to the coder', () => {
    expect(run({ commit: moved('c1', ['a.js']) }).given('code')[1]).toMatchObject({
      attemptBaseTree: 'on-c1',
      conflicts: ['a.js'],
    });
  });

  test('makes the task wait the second time, until a retry', () => {
    const task = run({ commit: [moved('c1'), moved('c2')] });
    expect(task.ending).toBe('waiting: moved');
    expect(task.retry().run({ commit: moved('c2') }).state.commit.parents).toEqual(['c2']);
  });

  test('between commit and push has the commit made again, once', () => {
    expect(run({ deliver: lostRace }).trail).toMatch(/commit deliver commit deliver$/);
    expect(run({ deliver: [lostRace, lostRace] }).ending).toBe('waiting: moved');
  });

  test('before the push is counted apart from errors in delivering', () => {
    expect(run({ deliver: [errored(), lostRace, errored()] }).ending).toBe('succeeded');
    expect(run({ deliver: [errored(), lostRace, errored(), lostRace] }).ending).toBe('waiting: moved');
  });

  test('ends a publication: the new tree is checked like any other', () => {
    const task = run({ verify: distinctFailures(3) }).send(PUBLISH);
    expect(task.run({ commit: moved('c1') }).trail).toContain(CHECKED);
    expect(task.state.publishing).toBe(false);
  });
});
