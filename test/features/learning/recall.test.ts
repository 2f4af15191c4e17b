import fc from 'fast-check';
import { factsAtBase, knownFacts, recordFlaky } from '../../../src/features/learning/facts.ts';
import { recall } from '../../../src/features/learning/recall.ts';
import { recallPrompt, trimToWordLimit } from '../../../src/features/learning/recall-messages.ts';
import { trajectoryOf } from '../../../src/features/learning/record-task.ts';
import { createTask, useStore, withState } from '../../store/database.ts';
import { day, repositoryWith, unexpected } from '../../store/past.ts';
import { MAIN, Repository } from '../../workspace/repository.ts';

const SECRET = 'hunter2-canary-hunter2';
const LIVE = { type: 'live' };
const FILES = { 'src/billing/invoice.js': '1', 'src/mail/send.js': '1', 'src/mail/queue.js': '1' };
const OTHERS = ['Calendar skips a leap day', 'Avatar upload hangs', 'Tooltip flickers'].map((title) => ({ title }));

const held = useStore();
const repository = new Repository();
const { mirror } = repository;
const commits = {};
beforeAll(async () => {
  commits.first = repository.commit(FILES, { message: 'Begin' });
  commits.second = repository.commit({ ...FILES, 'src/mail/queue.js': '2' }, { message: 'Retry bounced newsletters' });
  await mirror.fetch(repository, [MAIN]);
});

const replayOf = (repositoryId, before) => ({ type: 'replay', past: { repositoryId, before }, specialist: null });
const withPast = (...tasks) => repositoryWith(held.store, [...OTHERS, ...tasks]);

async function contextFor(repositoryId, brief, { recallScope = LIVE, start = commits.first, settings, state } = {}) {
  const blank = await createTask(held.store, { repositoryId });
  const pins = { base: start, start, startTree: await mirror.trees.of(start), trusted: start };
  const task = {
    ...withState(blank, { kind: 'fix', guidance: [], pins, ...state }),
    brief: { ...blank.brief, ...brief },
    settings: { ...blank.settings, ...settings },
  };
  const files = await mirror.trees.files(start);
  const { signal } = new AbortController();
  return {
    task,
    recallScope,
    store: held.store,
    repositoryId,
    mirror,
    start,
    files,
    secrets: [SECRET],
    signal,
    warn: unexpected,
  };
}

const recalled = async (...args) => recall(await contextFor(...args));
const relatedTasks = async (...args) => (await recalled(...args)).related.filter(({ type }) => type === 'task');
const titles = async (...args) => (await relatedTasks(...args)).map(({ title }) => title);

describe('related tasks', () => {
  const title = 'Rounding of the discount is off';

  test('are ordered by labels, then merged before unmerged, then the latest; three at most', async () => {
    const id = await withPast(
      { title, subject: 'oldest' },
      { title, subject: 'labelled', labels: ['Money'] },
      { title, subject: 'merged', outcome: 'merged' },
      { title, subject: 'latest' },
    );
    const related = await relatedTasks(id, { title, labels: ['money'] });

    expect(related.map(({ subject }) => subject)).toEqual(['labelled', 'merged', 'latest']);
  });

  test('a shared folder comes before recency', async () => {
    const id = await withPast({ title, paths: ['src/billing/tax.js'] }, { title, paths: ['lib/cart.js'] });

    expect((await relatedTasks(id, { title, body: 'See src/billing/invoice.js' }))[0].paths).toEqual([
      'src/billing/tax.js',
    ]);
  });

  test('a rare word outweighs a common one', async () => {
    const common = ['login', 'search', 'export', 'print', 'import'].map((word) => ({ title: `Crash ${word}` }));
    const id = await withPast({ title: 'Slow thumbnails' }, ...common);

    expect((await titles(id, { title: 'Crash thumbnails' }))[0]).toBe('Slow thumbnails');
  });

  test('short terms, identifiers, accents, Chinese and Japanese are matched', async () => {
    const pairs = Object.entries({
      'sql is wrong': 'Slow SQL',
      'parsing a header': 'parseHTTPHeaders throws',
      'resume missing': 'Le résumé est vide',
      Prüfung: 'Pru\u0308fung fehlt',
      无法连接数据库: '数据库连接超时',
      ログインできません: 'ログイン画面が崩れる',
    });
    const id = await withPast(...pairs.map(([, past]) => ({ title: past })));

    for (const [asked, past] of pairs) expect(await titles(id, { title: asked })).toEqual([past]);
  });

  test('a label alone makes no task related', async () => {
    const id = await withPast({ title: 'Typo', labels: ['bug'] }, { title });

    expect(await titles(id, { title: 'Unheard of', labels: ['bug'] })).toEqual([]);
    expect(await titles(id, { title: 'Discount', labels: ['bug'] })).toEqual([title]);
  });

  test("an outsider's task is recalled only once it is merged, and a follow-up never", async () => {
    const tasks = [undefined, 'closed', 'edited'].map((outcome) => ({ title, fromOutsider: true, outcome }));
    const id = await withPast(...tasks, { title, isFollowUp: true });

    expect(await relatedTasks(id, { title })).toMatchObject([{ result: 'edited' }]);
  });

  test('a replay sees no task that ended later, and no pull request outcome that came later', async () => {
    const id = await withPast(
      { title, outcome: 'merged', subject: 'earlier' },
      { title, outcome: 'merged', fromOutsider: true },
      { title, endedAt: day(5) },
    );
    const recallScope = replayOf(id, new Date(day(2)));

    expect(await relatedTasks('replay', { title }, { recallScope })).toMatchObject([
      { subject: 'earlier', result: 'delivered' },
    ]);
  });

  test('none come from another repository, or with learning off', async () => {
    const id = await withPast({ title });

    expect(await titles(await withPast(), { title })).toEqual([]);
    expect(await titles(id, { title }, { settings: { learning: false } })).toEqual([]);
  });
});

test('a pattern takes two tasks, and is reported at three, once, and again when it has grown', async () => {
  const error = { key: 'zone', type: 'assertion', summary: 'The dates differ.', reflection: 'Local time is used.' };
  const failing = { title: 'Deadline shifts', mishaps: [error, error] };
  const id = await withPast();
  const oneMore = () => repositoryWith(held.store, [failing], id);
  const patterns = async (options) => (await recalled(id, { title: failing.title }, options)).patterns;

  await oneMore();
  expect(await patterns()).toEqual([]);
  await oneMore();
  expect(await patterns()).toMatchObject([{ tasks: 2, cause: error.reflection, isNews: false }]);
  await oneMore();
  expect(await patterns({ recallScope: replayOf(id, new Date(day(9))) })).toMatchObject([{ isNews: false }]);
  const reporter = await contextFor(id, { title: failing.title });
  for (const _ of ['first', 'after a crash'])
    expect((await recall(reporter)).patterns).toMatchObject([{ isNews: true }]);
  expect(await patterns()).toMatchObject([{ tasks: 3, isNews: false }]);
  await oneMore();
  expect(await patterns()).toMatchObject([{ tasks: 4, isNews: true }]);
});

test("likely files are related tasks' paths that still exist, and those that the issue names", async () => {
  const id = await withPast({ title: 'Discount rounding', paths: ['src/billing/invoice.js', 'src/billing/gone.js'] });
  const { likelyFiles } = await recalled(id, {
    title: 'Discount rounding',
    body: 'Thrown in /srv/app/src/mail/send.js',
  });

  expect(likelyFiles.slice(0, 2).sort()).toEqual(['src/billing/invoice.js', 'src/mail/send.js']);
  expect(likelyFiles).not.toContain('src/billing/gone.js');
});

test("a first task gets related commits from git's history, up to its own commit", async () => {
  const brief = { title: 'A bounced newsletter is lost' };

  expect(await recalled('new', brief, { start: commits.second })).toMatchObject({
    related: [{ type: 'commit', sha: commits.second, subject: 'Retry bounced newsletters' }],
    likelyFiles: ['src/mail/queue.js'],
  });
  expect(await recalled('new', brief)).toMatchObject({ related: [], likelyFiles: [] });
});

test('secrets are masked before a trajectory is cut and stored', async () => {
  const cause = { type: 'failure', failure: { type: 'runtime', summary: `Refused ${SECRET}` } };
  const state = { status: 'failed', attempts: [{ cause, candidate: null, reflection: `It sent ${SECRET}` }] };
  const brief = { title: `${'x '.repeat(142)}${SECRET}`, body: SECRET, labels: [SECRET] };
  const { task } = await contextFor('secretive', brief, { state });
  const bill = { usd: null, tokens: 0, minutes: 0, lines: [] };
  const kept = await trajectoryOf({ ...task, createdAt: new Date(), savedAt: new Date() }, bill, mirror, [SECRET]);

  expect(kept.mishaps).toHaveLength(1);
  expect(JSON.stringify(kept)).not.toContain('hunter2');
});

describe('facts', () => {
  const NONE = { commands: [], failing: [], flaky: [] };
  const run = (statuses) => ({
    ...{ command: 'npm test', exitCode: 1, loadFailures: [] },
    tests: Object.entries(statuses).map(([name, status]) => ({ name, status })),
  });
  const BASELINE = run({ moody: 'passed', old: 'failed' });
  const known = (id) => knownFacts({ store: held.store, repositoryId: id }, new Date());

  test('reach the next task, until the test is fixed or gone', async () => {
    const context = await contextFor('facts', {});
    await factsAtBase(context, BASELINE);
    await recordFlaky(context, ['moody']);
    const all = { commands: ['npm test'], failing: ['old'], flaky: ['moody'] };

    expect([await factsAtBase(context, BASELINE), await known('facts')]).toEqual([all, all]);
    expect(await factsAtBase(context, run({ old: 'passed' }))).toEqual({ ...NONE, commands: ['npm test'] });
    expect((await known('facts')).failing).toEqual([]);
  });

  test('are stored without secrets, whatever their text', async () => {
    await factsAtBase(await contextFor('odd', {}), run({ [`\0\ud83d ${SECRET}\n${'表'.repeat(5000)}`]: 'failed' }));

    expect((await known('odd')).failing).toEqual([expect.not.stringContaining('hunter2')]);
  });

  test.each([
    ['a replay', {}, { recallScope: replayOf('a replay', new Date()) }],
    ["a review, which may run a fork's code", {}, { state: { kind: 'review' } }],
    ['a task with learning off', {}, { settings: { learning: false } }],
    ["an outsider's task on an old commit", { fromOutsider: true }, { state: { pins: { base: 'a', trusted: 'b' } } }],
  ])('are not written by %s', async (id, brief, options) => {
    const context = await contextFor(id, brief, options);
    await factsAtBase(context, BASELINE);
    await recordFlaky(context, ['moody']);

    expect(await known(id)).toEqual(NONE);
  });
});

const SECTIONS = ['lessons', 'related', 'patterns'];
const NOTHING = { lessons: [], related: [], patterns: [], likelyFiles: [], specialist: null };

const text = fc
  .tuple(
    fc.constantFrom('word ', 'a\n', '数据库', 'x'),
    fc.integer({ min: 1, max: 200 }),
    fc.string({ unit: 'binary' }),
  )
  .map(([part, times, rest]) => part.repeat(times) + rest);
const some = (fields, maxLength) => fc.array(fc.record(fields), { maxLength });
const recalls = fc.record({
  lessons: some({ id: fc.nat(), text, isRule: fc.boolean() }, 6),
  related: some({ type: fc.constant('commit'), sha: fc.constant('abc'), subject: text, paths: fc.tuple(text) }, 3),
  patterns: some({ summary: text, cause: fc.option(text), tasks: fc.nat(9) }, 2),
  likelyFiles: fc.array(text, { maxLength: 5 }),
});

test('the prompt text never exceeds 500 words, is cut at whole entries, and loses lessons last', () => {
  const property = fc.property(recalls, (recall) => {
    const kept = trimToWordLimit(recall);
    const firstCut = SECTIONS.findIndex((section) => kept[section].length < recall[section].length);

    expect(recallPrompt(kept).split(/\s+/).length).toBeLessThanOrEqual(500);
    for (const [index, section] of SECTIONS.entries()) {
      const isAfterCut = firstCut >= 0 && index > firstCut;
      expect(kept[section]).toEqual(isAfterCut ? [] : recall[section].slice(0, kept[section].length));
    }
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});

test('what fits is kept, and no match means no section', () => {
  const recall = { ...NOTHING, lessons: [{ text: 'Be brief.' }], likelyFiles: ['a.js'] };

  expect(recallPrompt(trimToWordLimit(recall))).toBe('Lessons:\n- Be brief.');
  expect(recallPrompt(NOTHING)).toBe('');
});
