import { allowedRulings } from '../../../src/core/pipeline/arbitration.ts';
import { next } from '../../../src/core/pipeline/next.ts';
import { passed } from '../../../src/core/task/outcome.ts';
import {
  broken,
  challenged,
  disputed,
  extended,
  found,
  measured,
  OVERRUN,
  obstructed,
  otherKind,
  pinsAt,
  provisional,
  ruled,
  run,
  stages,
  times,
  triaged,
  weak,
} from './simulation.ts';

const brokenBuild = () => found('high', { basis: 'tool' });

describe('a test that proves nothing', () => {
  test('is written again, without a reflection on the change', () => {
    const task = run({ verify: weak() });
    expect(task.trail).toContain('verify reproduce code guard verify quality');
    expect(task.checks.tester).toBe('success');
  });

  test('is written again only once, and the change is then unproven', () => {
    const task = run({ verify: [weak(), weak()] });
    expect(task.given('reproduce')).toHaveLength(2);
    expect([task.ending, task.checks.tester]).toEqual(['succeeded', 'action_required']);
  });

  test('makes the task wait where proof is required, and a retry writes it again', () => {
    const task = run({ verify: [weak(), weak()] }, { proofRequired: true });
    expect(task.ending).toBe('waiting: untestable');
    expect(task.retry().run({ verify: weak() }).trail).toMatch(/^verify reproduce code/);
  });

  test("leaves a person's change unproven", () => {
    expect(run({ verify: weak() }, { kind: 'review', proofRequired: true }).checks.tester).toBe('neutral');
  });
});

test("the test's author may ask a question, and goes on with the answer", () => {
  const task = run({ reproduce: passed({ status: 'question', question: 'Which reading?' }) });
  expect(task.state.stop).toEqual({ cause: 'question', question: 'Which reading?' });
  expect(task.retry('The first.').run().ending).toBe('succeeded');
  expect(task.given('code')[0]).toMatchObject({
    guidance: ['The first.'],
    notes: { reproduce: { question: 'Which reading?' } },
  });
});

describe('a broken build', () => {
  test('cannot be dismissed', () => {
    const task = run({ quality: [brokenBuild(), brokenBuild()], arbiter: ruled('approve') });
    expect(allowedRulings(task.given('arbiter')[0])).not.toContain('approve');
    expect(task.ending).toBe('waiting: deadlock');
  });

  test("fails the tester's check of a review", () => {
    expect(run({ quality: brokenBuild() }, { kind: 'review' }).checks).toMatchObject({
      tester: 'failure',
      quality: 'failure',
    });
  });

  test('is not looked for if the repository says so', () => {
    expect(run({}, stages({ quality: false })).trail).not.toContain('quality');
  });
});

describe("the tester's tests", () => {
  test('that add a case are checked like the rest of the change, and the tester is asked once', () => {
    const task = run({ tester: extended('more') });
    expect(task.trail).toContain('tester guard verify quality reviewer security commit');
    expect(task.state.commit.tree).toBe('more');
  });

  test.each([
    ['guard', [undefined, broken('patch')]],
    ['verify', [undefined, broken('assertion')]],
    ['verify', [undefined, weak()]],
    ['quality', [undefined, brokenBuild()]],
  ])('that %s refuses are dropped, and cost no attempt', (stage, outcomes) => {
    const task = run({ tester: extended('more'), [stage]: outcomes });
    expect(task.state).toMatchObject({ status: 'succeeded', commit: { tree: 'try-1' }, attempts: [] });
    expect(task.checks.tester).toBe('success');
  });

  test('that fail go to the coder in every review mode', () => {
    const task = run({ tester: challenged() }, { reviewMode: 'relaxed' });
    expect(task.given('code')[1].challenges).toMatchObject([{ tree: 'try-1', isOverruled: false }]);
    expect(task.state.commit.tree).toBe('try-2');
  });

  test('that the coder disputes with success cost no new change and no second review', () => {
    const task = run({ tester: challenged(), code: [undefined, disputed()], arbiter: ruled('approve') });
    expect(task.trail).toMatch(/code arbiter commit deliver$/);
    expect(task.state).toMatchObject({ commit: { tree: 'try-1' }, challenges: [{ isOverruled: true }] });
    expect(task.checks.tester).toBe('neutral');
  });

  test("that are overruled do not take the reviewer's objection with them", () => {
    const task = run({
      tester: challenged(),
      reviewer: found('high'),
      code: [undefined, disputed()],
      arbiter: ruled('approve'),
    });
    expect(task.trail).toContain('arbiter code guard');
    expect(task.state.commit.tree).toBe('try-3');
  });

  test('that fail twice, or on the last attempt, go to the arbiter', () => {
    expect(run({ tester: [challenged(), challenged({ isNew: false })] }).given('arbiter')).toHaveLength(1);
    expect(run({ tester: challenged(), arbiter: ruled('approve') }, { attempts: 1 }).ending).toBe('succeeded');
  });
});

describe('a measurement', () => {
  test('that is the whole change needs no coder, until a check fails', () => {
    const script = () => ({
      triage: triaged({ kind: 'upgrade' }),
      reproduce: measured({ change: { title: 'Upgrade' } }),
    });
    expect(run(script()).trail).toContain('reproduce guard verify quality');
    expect(run({ ...script(), quality: brokenBuild() }).trail).toContain('verify quality reflect code guard');
  });

  test.each([
    ['check', 'try-1'],
    ['speed', 'red'],
  ])('for %s that still fails leaves the next attempt the tree %s', (kind, tree) => {
    const task = run({ triage: triaged({ kind }), verify: broken('patch') });
    expect(task.given('code')[1].attemptBaseTree).toBe(tree);
  });

  test('is defined again when a maintainer answers a coder who is blocked', () => {
    const task = run({
      triage: triaged({ kind: 'check' }),
      code: passed({ status: 'blocked', reason: 'A setting is wrong.' }),
    });
    expect(task.retry('You may change it.').run().trail).toMatch(/^reproduce locate code/);
  });
});

describe("triage's kind", () => {
  test('is corrected by the reproduce stage, which then runs for the new kind', () => {
    const task = run({ reproduce: otherKind('flaky') });
    expect(task.given('reproduce').map(({ kind }) => kind)).toEqual(['fix', 'flaky']);
    expect([task.ending, task.state.corrections]).toEqual(['succeeded', [{ from: 'fix', reason: 'A run showed it.' }]]);
  });

  test.each(['fix', 'feature', 'docs'])('cannot then become %s', (kind) => {
    const task = run({ reproduce: [otherKind('flaky'), otherKind(kind)] }, { proofRequired: true });
    expect([task.ending, task.state.kind]).toEqual(['waiting: untestable', 'flaky']);
  });
});

describe("the repair of a bot's update", () => {
  const repair = (reproduce) =>
    run({ fetch: passed({ ...pinsAt('bump'), base: 'c0' }), triage: triaged({ kind: 'upgrade' }), reproduce });

  test('goes to the coder when the update breaks something', () => {
    expect(repair(measured()).trail).toMatch(/reproduce .*code .* deliver/);
  });

  test.each([
    ['breaks nothing', measured({ change: { title: 'Upgrade' } })],
    ['No package moved.', passed({ status: 'untestable', reason: 'No package moved.' })],
    ['A run showed it.', otherKind('check')],
  ])('otherwise ends before the coder, and says "%s"', (words, outcome) => {
    const { trail, state } = repair(outcome);
    expect([trail, state.status]).toEqual([expect.stringMatching(/reproduce$/), 'failed']);
    expect(state.stop.failure.summary).toContain(words);
  });
});

describe('a slow suite', () => {
  const verify = times(5, provisional);

  test("runs whole once, after a gate's objection and the tester's tests", () => {
    const task = run({ verify, reviewer: found('high'), tester: [extended('try-1+'), extended('try-2+')] });
    expect(task.given('verify')).toHaveLength(4);
    expect(task.given('suite').map(({ candidate }) => candidate.change.tree)).toEqual(['try-2+']);
    expect([task.ending, task.checks.tester]).toEqual(['succeeded', 'success']);
  });

  test('sends a late failure back to the coder', () => {
    const task = run({ verify, suite: broken('assertion', { frozenPassed: true }) });
    expect(task.trail).toMatch(/security suite locate debug reflect code .* suite commit deliver$/);
    expect(task.state.attempts[0].candidate.verdicts.verify.status).toBe('failed');
  });

  test("costs no attempt if only the tester's tests break it", () => {
    const task = run({ verify, tester: extended('try-1+'), suite: broken('assertion') });
    expect(task.trail).toMatch(/security suite verify reviewer security suite commit deliver$/);
    expect([task.state.commit.tree, task.state.attempts]).toEqual(['try-1', []]);
  });

  test('costs no attempt if only the refactoring breaks it', () => {
    const task = run({ verify, suite: broken('assertion') }, stages({ refactor: true }));
    expect(task.trail).toMatch(/security suite verify quality tester reviewer security suite commit deliver$/);
    expect([task.state.commit.tree, task.state.attempts]).toEqual(['try-1', []]);
  });

  test('runs before a change is published as it is, and a failure is then reported', () => {
    const task = run({ verify, reviewer: OVERRUN });
    expect(task.checks.tester).toBe('action_required');
    task.send({ type: 'publish' }).run({ suite: broken('assertion') });
    expect([task.trail, task.checks.tester]).toEqual(['suite commit deliver', 'failure']);
  });

  test('is left running on the base commit, and can still call for a recipe', () => {
    const task = run({ prepare: [passed('running'), obstructed()] });
    expect(task.given('prepare').map(next)).toEqual([['prepare'], ['prepare', 'reproduce'], ['prepare']]);
    expect(task.trail).toContain('prepare prepare setup prepare reproduce');
  });
});
