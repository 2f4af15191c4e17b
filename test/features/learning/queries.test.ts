import { sql } from 'kysely';
import { addFacts, knownFacts, replaceFacts } from '../../../src/features/learning/facts.ts';
import { markMilestone, milestoneOf } from '../../../src/features/learning/record-task.ts';
import { addToIndex, countTerms, searchIndex } from '../../../src/features/learning/text-index.ts';
import {
  clearPrOutcome,
  insertTrajectory,
  latestTasks,
  savePrOutcome,
  tasksByPosition,
} from '../../../src/features/learning/trajectories.ts';
import { AWKWARD, createTask, useStore } from '../../store/database.ts';
import { day, prOutcome, repositoryWith, trajectory, unexpected } from '../../store/past.ts';

const held = useStore();
const scope = (repositoryId, fields) => ({
  store: held.store,
  repositoryId,
  warn: unexpected,
  before: null,
  ...fields,
});
const latest = (id, warn = unexpected) => latestTasks(scope(id, { warn }), 10);
const vector = (weights) => new Map(Object.entries(weights));

describe('trajectories', () => {
  test('come back as they were stored, whatever their text, and are stored once', async () => {
    const task = trajectory('awkward', { title: AWKWARD, body: AWKWARD, labels: [AWKWARD], paths: [`${AWKWARD}/a`] });
    await repositoryWith(held.store, [task, task], 'awkward');

    expect(await latest('awkward')).toEqual([{ ...task, prOutcome: null }]);
    expect((await countTerms(scope('awkward'), [])).tasks).toBe(1);
  });

  test('a failed task that is published later counts with its later end', async () => {
    const failed = { taskId: 'twice', status: 'failed' };
    const published = { taskId: 'twice', pull: 7, usd: 2, endedAt: day(3) };
    const id = await repositoryWith(held.store, [failed, published, failed]);

    expect(await latest(id)).toMatchObject([{ status: 'succeeded', pull: 7 }]);
    expect(await held.store.value.whole({ repositoryId: id })).toMatchObject({ tasks: 1, opened: 1, usd: 2 });
  });

  test('a damaged record is skipped with a warning, and a damaged outcome loses only the outcome', async () => {
    const id = await repositoryWith(held.store, [{ taskId: 'damaged' }, { taskId: 'whole', outcome: 'merged' }]);
    await sql`update trajectories set record = '{"taskId' where task_id = 'damaged'`.execute(held.store.db);
    await sql`update fates set record = '{}' where repository_id = ${id}`.execute(held.store.db);
    const warnings = [];

    expect(await latest(id, (text) => warnings.push(text))).toMatchObject([{ taskId: 'whole', prOutcome: null }]);
    expect(warnings.sort()).toEqual([expect.stringContaining('task damaged'), expect.stringContaining('task whole')]);
  });
});

describe('pull request outcomes', () => {
  const [closed, closedAgain, merged] = [
    prOutcome('closed', day(1)),
    prOutcome('closed', day(3)),
    prOutcome('merged', day(4)),
  ];

  test.each([
    [[closed, merged], merged],
    [[merged, closed], merged],
    [[closed, closedAgain], closedAgain],
    [[closedAgain, closed], closedAgain],
  ])('the latest wins, in any order and even before the trajectory (%#)', async (outcomes, expected) => {
    const id = crypto.randomUUID();
    for (const each of outcomes) await savePrOutcome(held.store.db, id, 1, each);
    await repositoryWith(held.store, [{ pull: 1 }], id);

    expect((await latest(id))[0].prOutcome).toEqual(expected);
  });

  test.each([
    [closed, null],
    [closedAgain, closedAgain],
    [prOutcome('merged', day(1)), prOutcome('merged', day(1))],
  ])('reopening clears only an earlier closing (%#)', async (given, expected) => {
    const id = await repositoryWith(held.store, [{ pull: 1 }]);
    await savePrOutcome(held.store.db, id, 1, given);
    await clearPrOutcome(held.store.db, id, 1, day(2));

    expect((await latest(id))[0].prOutcome).toEqual(expected);
  });
});

describe('the text index', () => {
  async function indexed(...entries) {
    const id = crypto.randomUUID();
    const positions = [];
    for (const [weights, endedAt] of entries) {
      positions.push(await insertTrajectory(held.store.db, trajectory(id, { endedAt })));
      await addToIndex(held.store.db, id, positions.at(-1), vector(weights));
    }
    const search = async (weights, before = null) =>
      [...(await searchIndex(scope(id, { before }), vector(weights), 10)).keys()].map((at) => positions.indexOf(at));
    return { id, search };
  }

  test('counts terms, and ranks by dot product and then by recency', async () => {
    const odd = `a"b,{c}\\' NULL`;
    const { id, search } = await indexed([{ sql: 1, [odd]: 1 }, day(1)], [{ sql: 1 }, day(2)], [{ css: 1 }, day(3)]);

    expect(await countTerms(scope(id), ['sql', odd, 'none'])).toEqual({
      tasks: 3,
      byTerm: vector({ sql: 2, [odd]: 1 }),
    });
    expect(await search({ sql: 1, [odd]: 1 })).toEqual([0, 1]);
    expect(await search({ sql: 1 })).toEqual([1, 0]);
  });

  test('a cut-off hides later tasks, and none that ended before it', async () => {
    const { search } = await indexed([{ sql: 1 }, day(2)], [{ sql: 1 }, day(1)], [{ sql: 1 }, day(5)]);

    expect(await search({ sql: 1 }, new Date(day(3)))).toEqual([1, 0]);
    expect(await search({ sql: 1 }, new Date(day(0)))).toEqual([]);
  });
});

describe('facts', () => {
  const on = (days) => new Date(day(days));

  test('expire after thirty days, and are not known before they were seen', async () => {
    await addFacts(scope('moody'), 'flaky', ['once', 'twice', 'twice'], on(0));
    await addFacts(scope('moody'), 'flaky', ['twice'], on(20));
    const flakyOn = async (days) => (await knownFacts(scope('moody'), on(days))).flaky;

    expect(await Promise.all([-1, 29, 31, 51].map(flakyOn))).toEqual([[], ['twice', 'once'], ['twice'], []]);
  });

  test('are replaced by type, and limited in number', async () => {
    const many = Array.from({ length: 150 }, (_, index) => `test ${index}`);
    await addFacts(scope('fixed'), 'flaky', ['old'], on(0));
    await addFacts(scope('fixed'), 'flaky', many, on(1));
    await replaceFacts(scope('fixed'), 'failing', ['broken'], on(1));
    await replaceFacts(scope('fixed'), 'failing', [], on(2));

    expect(await knownFacts(scope('fixed'), on(2))).toEqual({
      commands: [],
      failing: [],
      flaky: many.slice(0, 100).sort(),
    });
  });
});

describe('value', () => {
  test('without tasks, every rate is null', async () => {
    expect(await held.store.value.whole({ repositoryId: 'none' })).toEqual({
      ...{ tasks: 0, followUps: 0, provable: 0, proven: 0, opened: 0, merged: 0, edited: 0, closed: 0 },
      ...{ provenShare: null, mergeRate: null, attempts: null, minutesToPull: null, usdPerMerged: null },
      ...{ usd: 0, tokens: 0 },
    });
  });

  test('failed tasks and follow-ups cost money, and a follow-up counts with the task that it follows', async () => {
    const { value } = held.store;
    const [first, revision] = [
      await createTask(held.store, { thread: 'one' }),
      await createTask(held.store, { thread: 'one' }),
    ];
    const followUp = { isFollowUp: true, model: 'large', attempts: 5, endedAt: day(9) };
    const repositoryId = await repositoryWith(held.store, [
      { taskId: first.id, outcome: 'edited', specialist: 'sql' },
      { outcome: 'merged', kind: 'docs', isProven: false, endedAt: day(0, 20) },
      { outcome: 'closed', isProven: false, attempts: 3, endedAt: day(0, 30) },
      { pull: 40, kind: 'feature', endedAt: day(7) },
      { status: 'failed', isProven: false, attempts: 4, model: 'large', endedAt: day(8) },
      { kind: 'question', isProven: false, attempts: 0 },
      { ...followUp, taskId: revision.id, kind: 'revise', pull: 1 },
      { ...followUp, kind: 'review' },
    ]);
    const by = async (grouping, period) =>
      (await value.by(grouping, { repositoryId, ...period })).map(({ key, usd, merged }) => [key, usd, merged]);

    expect(await value.whole({ repositoryId })).toEqual({
      ...{ tasks: 6, followUps: 2, provable: 3, proven: 2, provenShare: 2 / 3, attempts: 2, minutesToPull: 25 },
      ...{ opened: 4, merged: 2, edited: 1, closed: 1, mergeRate: 2 / 3, usd: 8, usdPerMerged: 4, tokens: 800 },
    });
    expect(await by('kind', { until: new Date(day(7)) })).toEqual([
      ['docs', 1, 1],
      ['fix', 3, 1],
      ['question', 1, 0],
    ]);
    expect(await by('kind', { from: new Date(day(7)) })).toEqual([
      ['feature', 1, 0],
      ['fix', 1, 0],
      ['review', 1, 0],
    ]);
    expect(await by('model')).toEqual([
      ['large', 2, 0],
      ['small', 6, 2],
    ]);
    expect(await by('specialist')).toEqual([
      ['sql', 2, 1],
      [null, 6, 1],
    ]);
    expect(await by('week')).toEqual([
      ['2026-01-05', 5, 2],
      ['2026-01-12', 3, 0],
    ]);
  });

  test('a retried pull request counts once, and open tasks and learning cost money', async () => {
    const { ledger, value } = held.store;
    const repositoryId = 'retried';
    const [ended, waiting] = [
      await createTask(held.store, { repositoryId }),
      await createTask(held.store, { repositoryId }),
    ];
    const charge = (task, stage, usd) =>
      ledger.chargeCall(task, stage, 'small', { inputTokens: 9, cachedTokens: 0, outputTokens: 1, usd });
    await charge(ended, 'code', 1);
    await sql`update charges set at = ${day(0)} where task_id = ${ended.id}`.execute(held.store.db);
    await repositoryWith(held.store, [{ taskId: ended.id, outcome: 'merged' }, { pull: 1 }], repositoryId);
    await charge(ended, 'learn', 4);
    await charge(waiting, 'triage', 8);
    await ledger.chargeTime(waiting, 1000);

    expect(await value.whole({ repositoryId })).toMatchObject({
      ...{ tasks: 2, followUps: 0, opened: 1, merged: 1, attempts: 1, minutesToPull: 10 },
      ...{ usd: 14, usdPerMerged: 14, tokens: 220 },
    });
    expect((await value.by('week', { repositoryId })).map(({ usd }) => usd)).toEqual([2, 12]);
  });

  test('an unknown price makes the cost unknown, in its own group and in the whole', async () => {
    const merged = { accountId: 'firm', outcome: 'merged' };
    await repositoryWith(held.store, [merged], 'priced');
    await repositoryWith(held.store, [merged, { accountId: 'firm', usd: null }], 'unpriced');
    const { value } = held.store;

    expect(await value.whole({ accountId: 'firm' })).toMatchObject({ merged: 2, usd: null, usdPerMerged: null });
    expect(await value.by('repository', { accountId: 'firm' })).toMatchObject([
      { key: 'priced', usdPerMerged: 1 },
      { key: 'unpriced', usdPerMerged: null },
    ]);
  });

  test('only the 50th task is a milestone, and it keeps its figures', async () => {
    const { db } = held.store;
    const end = async (taskId, fields) => {
      await insertTrajectory(db, trajectory('busy', { taskId, ...fields }));
      await markMilestone(held.store, 'busy', taskId);
      return milestoneOf(scope('busy'), taskId);
    };
    for (let pull = 1; pull < 49; pull++) await insertTrajectory(db, trajectory('busy', { pull }));

    expect([await end('49th'), await end('revision', { isFollowUp: true })]).toEqual([null, null]);
    const fiftieth = await end('50th');
    await savePrOutcome(db, 'busy', 1, prOutcome('merged'));

    expect(fiftieth).toMatchObject({ number: 50, figures: { tasks: 50, opened: 48, merged: 0 } });
    expect([await end('review', { isFollowUp: true }), await end('51st')]).toEqual([null, null]);
    expect(await end('50th')).toEqual(fiftieth);
  });
});

test("one repository sees nothing of another's, and is purged alone", async () => {
  const { repositories, db } = held.store;
  const now = new Date();
  const gone = await repositoryWith(held.store, [{ title: 'Zebra', outcome: 'merged' }]);
  const kept = await repositoryWith(held.store, [{ title: 'Lion', pull: 1 }]);
  await addFacts(scope(gone), 'flaky', ['stripes'], now);
  await sql`insert into told_patterns values (${gone}, 'key', 3, 'task')`.execute(db);
  const found = [...(await searchIndex(scope(gone), vector({ zebra: 1 }), 5)).keys()];

  expect(found).toHaveLength(1);
  expect((await tasksByPosition(scope(kept), found)).size).toBe(0);
  expect((await searchIndex(scope(kept), vector({ zebra: 1 }), 5)).size).toBe(0);
  expect((await knownFacts(scope(kept), now)).flaky).toEqual([]);
  expect(await latest(kept)).toMatchObject([{ title: 'Lion', prOutcome: null }]);

  await repositories.purge(gone);
  for (const table of ['trajectories', 'fates', 'postings', 'term_counts', 'told_patterns', 'facts']) {
    expect(await db.selectFrom(table).selectAll().where('repository_id', '=', gone).execute()).toEqual([]);
  }
  expect(await latest(kept)).toHaveLength(1);
});
