import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { settingsSchema } from '../../../../src/core/task/settings.ts';
import { learnLessons } from '../../../../src/features/learning/learn.ts';
import { editLessons, Lessons } from '../../../../src/features/learning/lessons/queries.ts';
import { selectLessons } from '../../../../src/features/learning/lessons/select.ts';
import { forget, teach } from '../../../../src/features/learning/lessons/teach.ts';
import { insertTrajectory, savePrOutcome } from '../../../../src/features/learning/trajectories.ts';
import { MAX_TRIES, repositoriesWithDueTriggers } from '../../../../src/features/learning/triggers.ts';
import { Mirror } from '../../../../src/workspace/mirror.ts';
import { createTask, useStore } from '../../../store/database.ts';
import { git, writeFiles } from '../../../support/shell.ts';

const held = useStore();
const JEST = { text: 'Write tests with jest.', paths: ['./package.json', 'no/such.js'] };
const SUBJECT = { title: 'Round prices', body: '', labels: [], paths: [] };
const manifest = (runner, version = 1) => `{\n"name": "shop",\n"version": ${version},\n"test": "${runner}"\n}\n`;
const commits = {};
let [root, mirror] = [];

beforeAll(async () => {
  root = mkdtempSync(join(tmpdir(), 'redgreen-lessons-'));
  git(root, ['init', '-q']);
  const states = { jest: manifest('jest'), bumped: manifest('jest', 2), vitest: manifest('vitest', 2) };
  for (const [name, text] of Object.entries(states)) {
    writeFiles(root, { 'package.json': text, 'src/price.js': '', 'docs/guide.md': '' });
    git(root, ['add', '.']);
    git(root, ['-c', 'user.name=Ada', '-c', 'user.email=ada@localhost', 'commit', '-qm', name]);
    commits[name] = git(root, ['rev-parse', 'HEAD']).trim();
  }
  mirror = new Mirror(join(root, 'mirror.git'));
  await mirror.fetch({ url: root }, ['HEAD']);
});
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A repository with one task that needed a second attempt. `model.lessons` is what the model says; null is an outage. */
async function afterFailedAttempt({ trajectory = {}, settings = {}, dailyTokens = null } = {}) {
  const { store } = held;
  const { state } = await createTask(store);
  const pinsAt = (start, trusted = start) => ({ base: start, start, startTree: start, trusted });
  const task = await createTask(store, {
    settings: settingsSchema.parse(settings),
    state: { ...state, pins: pinsAt(commits.jest) },
  });
  const { repositoryId, accountId } = task;
  const now = new Date().toISOString();
  await insertTrajectory(store.db, {
    ...{ taskId: task.id, repositoryId, accountId, thread: task.thread, kind: 'fix', status: 'succeeded' },
    ...{ isFollowUp: false, fromOutsider: false, isProven: true, labels: [], title: 'Round prices up', body: '' },
    ...{ base: commits.jest, head: null, pull: 1, stages: [], subject: null, paths: [], attempts: 2, escalations: 0 },
    ...{ model: null, specialist: null, usd: null, tokens: 0, minutes: 0, startedAt: now, endedAt: now },
    mishaps: [{ key: 'k', type: 'tests', summary: 'No test ran.', reflection: 'The runner is not mocha.' }],
    ...trajectory,
  });

  const model = { name: 'm', lessons: [JEST], asked: [], contextWindow: () => 100_000 };
  model.complete = async ({ messages }) => {
    model.asked.push(messages[1].text);
    await model.meanwhile?.();
    if (!model.lessons) return { ok: false, error: { type: 'unavailable', message: 'Down.' } };
    const calls = [{ id: '1', name: 'submit', arguments: JSON.stringify({ lessons: model.lessons }) }];
    const usage = { inputTokens: 10, cachedTokens: 0, outputTokens: 1, usd: null };
    return { ok: true, cutOff: false, turn: { role: 'assistant', text: '', calls }, usage };
  };
  const [{ signal }, warn] = [new AbortController(), () => {}];
  const deps = {
    ...{ store, mirrors: { of: () => mirror }, models: { pick: () => model }, secrets: [] },
    ...{ dailyLimits: { usd: null, tokens: dailyTokens, minutes: null }, log: { warn } },
  };
  const maintainerComments = async () => ['Not like this.'];
  const scope = { store, repositoryId, secrets: [], warn };
  return {
    model,
    scope,
    task,
    learn: () => learnLessons({ repositoryId, deps, signal, fetch: async () => new Map(), maintainerComments }),
    lessons: () => new Lessons(scope).all(),
    teach: (text) => teach(scope, { text, by: null }),
    end: (outcome, byWriter = true) =>
      savePrOutcome(store.db, repositoryId, 1, { outcome, head: commits.jest, edits: [], byWriter, at: now }),
    isDue: async () => (await repositoriesWithDueTriggers(store.db)).includes(repositoryId),
    wait: () => sql`update occasions set due_at = now() where due_at is not null`.execute(store.db),
    async recall(start, { trusted, type = 'live', subject = SUBJECT } = {}) {
      const files = await mirror.trees.files(start);
      const later = { ...task, state: { ...state, pins: pinsAt(start, trusted) } };
      const context = { ...scope, task: later, recallScope: { type }, mirror, start, files, model, signal };
      return (await selectLessons(context, { ...scope, before: null }, subject)).map(({ text }) => text);
    },
  };
}

test('a second attempt is distilled once, on files that exist, and charged to its task', async () => {
  const { model, task, learn, lessons, isDue } = await afterFailedAttempt();
  expect(await isDue()).toBe(true);
  await learn();
  await learn();

  expect(model.asked).toEqual([expect.stringContaining('The runner is not mocha.')]);
  expect(await lessons()).toMatchObject([
    { text: JEST.text, source: { type: 'reflection', task: task.id }, files: [{ path: 'package.json' }] },
  ]);
  expect((await held.store.ledger.bill(task.id)).lines).toMatchObject([{ stage: 'learn', tokens: 11 }]);
  expect(await isDue()).toBe(false);
});

test('the model is told what people deleted, and a repeat of it is dropped', async () => {
  const { model, scope, learn, lessons, teach } = await afterFailedAttempt();
  await teach(JEST.text);
  await forget(scope, '1');
  await learn();
  expect(model.asked).toEqual([expect.stringContaining(`<deleted_lessons>\n${JEST.text}`)]);
  expect(await lessons()).toEqual([]);
});

test.each([
  ['a routine success that is merged', { trajectory: { attempts: 1, mishaps: [] } }, ['merged']],
  ['a pull request that an outsider closed', { trajectory: { attempts: 1, mishaps: [] } }, ['closed', false]],
  ["an outsider's issue that is rejected", { trajectory: { fromOutsider: true } }, ['closed']],
  ['a repository with learning off', { settings: { learning: false } }, ['closed']],
  ['an installation whose budget is spent', { dailyTokens: 0 }, ['closed']],
])('%s asks no model', async (_, options, outcome) => {
  const { model, learn, end, isDue } = await afterFailedAttempt(options);
  await end(...outcome);
  await learn();
  expect([model.asked, await isDue()]).toEqual([[], false]);
});

test("an outsider's issue teaches only once it is merged", async () => {
  const { learn, lessons, end } = await afterFailedAttempt({ trajectory: { fromOutsider: true } });
  await learn();
  expect(await lessons()).toEqual([]);
  await end('merged');
  await learn();
  expect(await lessons()).toMatchObject([{ text: JEST.text, strength: 1 }]);
});

test('a trigger is retried during a model outage, but a limited number of times', async () => {
  const [brief, lasting] = [await afterFailedAttempt({ trajectory: { status: 'failed' } }), await afterFailedAttempt()];
  for (const { model } of [brief, lasting]) model.lessons = null;
  await brief.learn();
  expect(await brief.isDue()).toBe(false);

  brief.model.lessons = [JEST];
  for (let i = 0; i <= MAX_TRIES; i++) {
    await brief.wait();
    for (const { learn } of [brief, lasting]) await learn();
  }
  expect(await brief.lessons()).toMatchObject([{ strength: 1 }]);
  expect(lasting.model.asked).toHaveLength(MAX_TRIES);
});

test('"use jest" outlives a new version, and is retired when the default branch moves to vitest', async () => {
  const { model, learn, lessons, recall } = await afterFailedAttempt();
  await learn();
  expect(await recall(commits.bumped)).toEqual([JEST.text]);
  expect(model.asked).toHaveLength(1);

  model.lessons = null;
  expect(await recall(commits.vitest)).toEqual([]);
  model.lessons = [];
  expect(await recall(commits.vitest, { trusted: commits.jest })).toEqual([]);
  expect(await recall(commits.vitest, { type: 'replay' })).toEqual([]);
  expect(await lessons()).toHaveLength(1);

  expect(await recall(commits.vitest)).toEqual([]);
  expect(model.asked.at(-1)).toContain('"test": "vitest"');
  expect(await lessons()).toEqual([]);
});

test('a lesson that is still true is checked once, and keeps its text', async () => {
  const { model, learn, recall } = await afterFailedAttempt();
  await learn();
  model.lessons = [{ text: 'Something else.', paths: [] }];
  expect([await recall(commits.vitest), await recall(commits.vitest)]).toEqual([[JEST.text], [JEST.text]]);
  expect(model.asked).toHaveLength(2);
});

test.each([[[]], [[JEST]]])(
  "a person's edit is not overwritten by the answer %j about the earlier text",
  async (answer) => {
    const { model, scope, learn, lessons, recall } = await afterFailedAttempt();
    await learn();
    const [lesson] = await lessons();
    const edited = { ...lesson, text: 'Write tests with vitest.' };
    model.lessons = answer;
    model.meanwhile = () => editLessons(scope, (stored) => stored.revise(lesson.id, edited));
    await recall(commits.vitest);
    expect(await lessons()).toEqual([edited]);
  },
);

test('a change that another worker made is rebuilt from its checkpoint', async () => {
  const { model, task, learn } = await afterFailedAttempt({ trajectory: { status: 'failed', pull: null } });
  writeFiles(root, { 'src/price.js': 'elsewhere();\n' });
  git(root, ['add', 'src']);
  const tree = git(root, ['write-tree']);
  const patch = git(root, ['diff', '--binary', commits.jest, tree], { raw: true });
  const change = { tree, title: '', summary: '', declaredTests: [], replies: [] };
  const state = { ...task.state, candidate: { change, verdicts: {}, evidence: null } };
  const { lease } = await held.store.tasks.claim(task.id);
  const patches = [{ tree, against: commits.jest, patch }];
  await held.store.tasks.save(lease, { task: { ...task, state }, patches, events: [] });

  await learn();
  expect(model.asked).toEqual([expect.stringContaining('+elsewhere();')]);
});

test('a rule that names a path applies there, any other everywhere, and a lesson only to similar work', async () => {
  const world = await afterFailedAttempt();
  await world.learn();
  const [general, docs, price] = ['Target Node.js 24 and/or later.', 'Wrap docs/ at 80.', 'Keep `price.js` pure.'];
  for (const text of [general, docs, price]) await world.teach(text);
  const about = (paths) => world.recall(commits.jest, { subject: { ...SUBJECT, title: 'A typo', paths } });

  expect(await about([])).toEqual([general]);
  expect(await about(['docs/guide.md'])).toEqual([docs, general]);
  expect(await about(['src/price.js', 'package.json'])).toEqual([price, general, JEST.text]);
});
