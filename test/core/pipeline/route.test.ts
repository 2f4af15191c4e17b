import { apply } from '../../../src/core/pipeline/apply.ts';
import { next } from '../../../src/core/pipeline/next.ts';
import { passed, skipped } from '../../../src/core/task/outcome.ts';
import {
  broken,
  coded,
  errored,
  found,
  moved,
  obstructed,
  pinsAt,
  readBack,
  run,
  Simulation,
  stages,
  triaged,
} from './simulation.ts';

const GATES = 'quality tester reviewer security';
const REVIEW = 'prepare verify quality reviewer tester security';
const LOOP = `code guard verify ${GATES} commit deliver`;
const ALL_EXTRAS = ['research', 'plan', 'refactor', 'quality'];

describe('routes', () => {
  test.each([
    ['fix', `locate prepare reproduce ${LOOP}`],
    ['feature', `locate prepare reproduce ${LOOP}`],
    ['refactor', `locate prepare ${LOOP}`],
    ['tests', `locate prepare ${LOOP}`],
    ['docs', `locate prepare ${LOOP}`],
    ['question', 'locate answer'],
  ])('an issue that triage calls %s', (kind, trail) => {
    const task = run({ triage: triaged({ kind }) });
    expect(task.trail).toBe(`fetch triage recall ${trail}`);
    expect(task.ending).toBe('succeeded');
  });

  test.each([
    ['review', `fetch ${REVIEW}`],
    ['revise', `fetch recall prepare ${LOOP}`],
    ['update', `fetch merge prepare guard verify ${GATES} commit deliver`],
  ])('a request to %s needs no triage', (kind, trail) => {
    const task = run({}, { kind });
    expect(task.trail).toBe(trail);
    expect(task.ending).toBe('succeeded');
  });

  test('an update calls the coder only on a conflict', () => {
    const merge = passed({ pins: pinsAt('c1'), tree: 'marked', conflicts: ['a.js'], title: 'Merge' });
    const task = run({ merge }, { kind: 'update' });
    expect(task.given('code')).toMatchObject([{ attemptBaseTree: 'marked', conflicts: ['a.js'] }]);
  });

  test('prepare runs again after the setup that it asks for, and its failure ends the task as usual', () => {
    const task = run({ prepare: [obstructed(), broken('environment')], setup: skipped('No way.') });
    expect(task.trail).toMatch(/locate prepare setup prepare$/);
    expect(task.state.stop.cause).toBe('environment');
  });

  test('a review judges the head as it is, to the end, and pushes nothing', () => {
    const task = run({ verify: broken('assertion'), reviewer: found('high') }, { kind: 'review' });
    expect(task.trail).toBe(`fetch ${REVIEW}`);
    expect(task.state).toMatchObject({ status: 'succeeded', candidate: { change: { tree: 'c0-tree' } }, commit: null });
  });

  test('the gates come as a set, after the tester where it may add tests', () => {
    expect(next(run().given('reviewer')[0])).toEqual(['reviewer', 'security']);
    expect(next(run({}, { kind: 'review' }).given('reviewer')[0])).toEqual(['reviewer', 'tester', 'security']);
  });

  test('the outcome of a stage that is not due changes nothing', () => {
    const { state } = new Simulation().send({ type: 'start' });
    expect(apply(state, { type: 'outcome', stage: 'code', outcome: coded('early') })).toBe(state);
  });
});

describe('optional stages', () => {
  const WITH_ALL = `fetch triage recall locate prepare research plan reproduce code guard verify refactor guard verify ${GATES} commit deliver`;
  const all = (setting) => stages(Object.fromEntries(ALL_EXTRAS.map((stage) => [stage, setting])));

  test('triage or the settings add them', () => {
    expect(run({ triage: triaged({ stages: ALL_EXTRAS }) }).trail).toBe(WITH_ALL);
    expect(run({}, all(true)).trail).toBe(WITH_ALL);
  });

  test('the settings outrank triage', () => {
    expect(run({ triage: triaged({ stages: ALL_EXTRAS }) }, all(false)).trail).toBe(
      run().trail.replace(' quality', ''),
    );
  });

  test.each(['locate', 'research', 'plan', 'refactor'])('a broken %s is skipped, with the reason', (stage) => {
    const task = run({ [stage]: [errored(), errored()] }, all(true));
    expect(task.ending).toBe('succeeded');
    expect(task.state.done[stage]).toEqual({ skipped: 'The model is down.' });
  });

  test('a repository with no linter passes by the quality stage', () => {
    expect(run({ quality: skipped('No linter.') }, all(true)).ending).toBe('succeeded');
  });
});

describe('the refactor stage', () => {
  const tidy = stages({ refactor: true });

  test('the refactored tree is the one that is pushed', () => {
    expect(run({}, tidy).state.commit.tree).toBe('tidy-1');
  });

  test.each(['guard', 'verify'])('is dropped when it fails %s, at no cost in attempts', (check) => {
    const task = run({ [check]: [undefined, broken('assertion')] }, tidy);
    expect(task.state).toMatchObject({ status: 'succeeded', commit: { tree: 'try-1' }, attempts: [] });
    expect(task.state.done.refactor.skipped).toBe('The refactoring was dropped. It failed: assertion.');
  });

  test('happens once', () => {
    expect(run({ reviewer: found('high') }, tidy).given('refactor')).toHaveLength(1);
  });

  test('that is switched on after the commit was made gets a commit of its own', () => {
    const task = run({ deliver: errored('never') });
    expect(task.retry(null, tidy).run().state.commit.tree).toBe('tidy-1');
  });
});

describe('before any code', () => {
  const untestable = passed({ status: 'untestable', reason: 'It is about colours.' });

  test('triage asks its question, and looks again at the answer', () => {
    const task = run({ triage: triaged({ question: 'Which file?' }) });
    expect(task.state.stop).toEqual({ cause: 'question', question: 'Which file?' });
    task.retry('a.js').run();
    expect(task.given('triage')[1].guidance).toEqual(['a.js']);
    expect(task.ending).toBe('succeeded');
  });

  test('tests that pass on base make the task wait', () => {
    expect(run({ reproduce: broken('assertion') }).ending).toBe('waiting: not-reproduced');
  });

  test('untestable work goes on as unproven, unless proof is required', () => {
    expect(run({ reproduce: untestable }).state).toMatchObject({
      status: 'succeeded',
      unproven: 'It is about colours.',
    });
    expect(run({ reproduce: untestable }, { proofRequired: true }).ending).toBe('waiting: untestable');
  });

  test('the host may refuse, hold or cancel the task', () => {
    expect(run({ fetch: broken('patch') }).ending).toBe('failed: refused');
    expect(run({ fetch: { status: 'held', wait: { cause: 'rival', number: 3 } } }).ending).toBe('waiting: rival');
    expect(run({ fetch: { status: 'cancelled', cancellation: { cause: 'closed' } } }).ending).toBe('cancelled: closed');
  });
});

const triage = triaged({ kind: 'document' });
const JUDGED = 'guard reviewer security';
const followUp = (kind, script = {}) => run(script, { kind, parentKind: 'document' });
const merge = (conflicts) => passed({ pins: pinsAt('c0'), tree: 'merged', conflicts, title: 'Merge' });

test('a document needs no install and no tests', () => {
  const task = run({ triage });
  expect(task.trail).toBe(`fetch triage recall document ${JUDGED} commit deliver`);
  expect(task.checks).toEqual({ reviewer: 'success', tester: 'skipped', security: 'success' });
});

test('an objection leads straight to another attempt, which has the outline', () => {
  const task = run({ triage, reviewer: found('high') });
  expect(task.trail).toContain(`document ${JUDGED} document ${JUDGED} commit`);
});

test('an outline that cannot be rendered costs an attempt', () => {
  expect(run({ triage, document: broken('patch') }).state).toMatchObject({ status: 'succeeded', attempts: [{}] });
});

test('a rejected document can be published with its checks as they are', () => {
  const task = run({ triage, reviewer: found('high') }, { attempts: 1 });
  expect(task.send({ type: 'publish' }).run().trail).toBe('commit deliver');
  expect(task.checks).toEqual({ reviewer: 'failure', tester: 'skipped', security: 'success' });
});

test.each([
  [[], JUDGED],
  [['a.docx'], `document ${JUDGED}`],
  [['a.docx~base'], `code ${JUDGED}`],
])('on a moved base with conflicts in %j, it is judged again', (conflicts, again) => {
  expect(run({ triage, commit: moved('c1', conflicts) }).trail).toContain(`commit ${again} commit deliver`);
});

test.each([
  ['revise', {}, `fetch recall document ${JUDGED} commit deliver`],
  ['review', {}, `fetch ${JUDGED}`],
  ['update', {}, `fetch merge ${JUDGED} commit deliver`],
  ['update', { merge: merge(['a.docx']) }, `fetch merge document ${JUDGED} commit deliver`],
  ['review', { guard: readBack(false) }, `fetch guard ${REVIEW}`],
])("a %s of a document's pull request: %#", (kind, script, trail) => {
  expect(followUp(kind, script).trail).toBe(trail);
});

test("a review fails the tester's check when the document does not open", () => {
  expect(followUp('review', { guard: broken('patch') }).checks.tester).toBe('failure');
});
