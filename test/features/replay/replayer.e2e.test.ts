import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import { assemble } from '../../../src/app/features.ts';
import { Mapper } from '../../../src/codemap/mapper.ts';
import { settingsSchema } from '../../../src/core/task/settings.ts';
import { saveTrajectory, trajectoryOf } from '../../../src/features/learning/record-task.ts';
import { latestTasks, savePrOutcome } from '../../../src/features/learning/trajectories.ts';
import { advanceBacktests } from '../../../src/features/replay/feature.ts';
import { Replayer } from '../../../src/features/replay/replayer.ts';
import { backtestCases, saveDraft } from '../../../src/features/specialists/queries.ts';
import { Mirrors } from '../../../src/workspace/mirror.ts';
import { useModels } from '../../stages/bench.ts';
import { createTask, useStore, withState } from '../../store/database.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { bash, call, costing, edit, meanwhile, say, submit } from '../../support/model/steps.ts';
import { neverAborted, useTaskSandbox } from '../../support/sandbox.ts';
import { MAIN, Repository, scratchFolder } from '../../workspace/repository.ts';

const [sandboxes, startScript, folder, repository] = [useTaskSandbox(), useModels(), scratchFolder(), new Repository()];
const [mapper, mirrors] = [new Mapper(), new Mirrors(join(folder, 'mirrors'))];
const source = { repositoryId: 'real', mirror: mirrors.of('real') };
const settings = settingsSchema.parse({ test: 'sh check.sh' });
const FIXED = {
  ...shell.files,
  [shell.source]: `${shell.files[shell.source].replace('  shift\n', '')}# canary-fix\n`,
  'test/hidden.test.sh': '# canary-test\n. src/total.sh\n[ "$(total 4 5)" = 9 ]\n',
};
const options = { signal: neverAborted };
const opened = useStore();
const commits = {};

beforeAll(async () => {
  repository.commit({ ...shell.files, 'README.md': 'Sums.\n' }, { message: 'Add total, long ago' });
  commits.base = repository.commit(shell.files);
  commits.fix = repository.commit(FIXED, { message: 'total counts the first number, canary-message' });
  commits.tidy = repository.commit({
    ...FIXED,
    [shell.source]: `${FIXED[shell.source]}# canary-later\n`,
    'test/later.test.sh': 'true\n',
  });
  repository.git(['tag', 'past-release', commits.base]);
  repository.git(['tag', 'canary-release', commits.fix]);
  repository.git(['tag', '-m', 'The last one with the bug, canary-tag', 'canary-late', commits.base]);
  await source.mirror.fetch(repository, [MAIN]);
});
afterAll(() => mapper[Symbol.asyncDispose]());

const caseOf = (base, fix) => ({ base, fix, issue: { ...shell.issue, labels: [] }, settings });
const conditionsOf = ({ past = null, tokens = null } = {}) => ({
  recallScope: { type: 'replay', past, specialist: null },
  model: null,
  cap: { usd: null, tokens },
});

function setUp() {
  const { model, models } = startScript();
  const installs = [];
  const open = async (...args) => {
    const sandbox = await sandboxes.open(...args);
    return { ...sandbox, snapshot: (key, note) => installs.push(key) && sandbox.snapshot(key, note) };
  };
  const deps = {
    ...{
      store: opened.store,
      sandboxes: { ...sandboxes, open },
      mirrors,
      mapper,
      models,
      log: pino({ level: 'silent' }),
    },
    secrets: [],
    ...assemble({}, { environment: { searxngUrl: 'http://127.0.0.1:9' }, catalog: { mcp: [] } }),
    forReplay: (recallScope) => assemble({ ...deps, recallScope }),
    dailyLimits: { usd: null, tokens: null, minutes: null },
  };
  return { model, deps, installs };
}

async function rememberTask(title, endedAt) {
  const { store } = opened;
  const { id } = await createTask(store, { repositoryId: 'real' });
  const task = withState(await store.tasks.get(id), { status: 'succeeded' });
  const trajectory = await trajectoryOf(task, await store.ledger.bill(id), source.mirror, []);
  const fields = { title, paths: [shell.source], startedAt: endedAt, endedAt };
  await saveTrajectory(store, { ...trajectory, ...fields });
}

test('a task solves a case without seeing its future, and leaves nothing behind', async () => {
  const { model, deps, installs } = setUp();
  const { store } = deps;
  await rememberTask('total skips the first number, as earlier', '2020-01-01T00:00:00.000Z');
  await rememberTask('total skips the first number, canary-task', '2022-01-01T00:00:00.000Z');
  const seen = {};
  const snoop = bash(
    'git tag; git cat-file --batch-all-objects --batch | tr -d "\\0"; grep -rh . . "$HOME" --exclude-dir=.git',
  );
  const look = meanwhile(async () => {
    seen.threads = await store.repositories.unfinishedThreads();
    seen.objects = String(await mirrors.of('replay-real').git.bytes(['cat-file', '--batch-all-objects', '--batch']));
  });
  model.on('reproduce', snoop, shell.reproduce).on('code', look, shell.fix);
  const objectsBefore = await source.mirror.git.line(['count-objects']);
  const calls = [];

  {
    await using replayer = new Replayer(deps, source);
    // Its install is made from a commit that holds the fix.
    expect(await replayer.replay(caseOf(commits.fix, commits.tidy), conditionsOf(), options)).toMatchObject({
      status: 'invalid',
      solved: false,
      reason: 'Its tests do not go from red to green in the sandbox.',
    });
    expect(model.requests).toEqual([]);

    const conditions = conditionsOf({ past: { repositoryId: 'real', before: new Date('2021-01-01') } });
    const onCall = async (usage) => void calls.push(usage.inputTokens + usage.outputTokens);
    const result = await replayer.replay(caseOf(commits.base, commits.fix), conditions, { ...options, onCall });
    expect(result).toMatchObject({ status: 'judged', solved: true, proven: true, reason: null });
    expect(result.tokens).toBe(calls.reduce((sum, tokens) => sum + tokens));

    await replayer.check(caseOf(commits.fix, commits.tidy), neverAborted);
    expect(installs).toHaveLength(2);
  }

  expect(model.resultOf(snoop)).toContain('shift');
  expect(model.resultOf(snoop)).toContain('past-release');
  expect(model.saw('as earlier')).toBe(true);
  expect(model.saw('canary')).toBe(false);
  expect(seen.objects).toContain('long ago');
  expect(seen.objects).not.toContain('canary');
  expect(seen.threads.filter((thread) => thread.includes('replay'))).toEqual([]);

  expect(await store.repositories.isKnown('replay-real')).toBe(false);
  expect(await latestTasks({ store, repositoryId: 'real', warn: () => {} }, 10)).toHaveLength(2);
  expect(readdirSync(join(folder, 'mirrors'))).toEqual(['real.git']);
  expect(await source.mirror.git.line(['count-objects'])).toBe(objectsBefore);
  expect(await sandboxes.restore(installs[0], neverAborted)).toBeNull();
});

test('a change that passes only its own test is proven and not solved, and its search stays in the past', async () => {
  const { model, deps } = setUp();
  const history = call('search_history', { query: 'total' });
  model
    .on('triage', submit({ difficulty: 'hard' }))
    .on('reproduce', shell.reproduce)
    .on('code', edit(shell.source, '  acc=0\n', '  acc=0 # To begin with.\n'), submit({}))
    .on('search', history, call('search_web', { query: 'sum skips a number' }), submit({}))
    .on('code', edit(shell.source, '  shift\n', '  [ "$1" = 1 ] || shift\n'), submit({}));
  const fix = await source.mirror.trees.of(commits.fix);

  await using replayer = new Replayer(deps, source);
  const result = await replayer.replay(caseOf(commits.base, fix), conditionsOf(), options);

  expect(result).toMatchObject({ status: 'judged', solved: false, proven: true });
  expect(model.resultOf(history)).toContain('long ago');
  expect(model.saw('canary')).toBe(false);
  expect(model.requests.flatMap(({ tools }) => tools.map(({ name }) => name))).not.toContain('search_web');
});

test('a model that only talks has failed, but the cap, a signal and an outage give no verdict', async () => {
  const { model, deps } = setUp();
  const stopping = new AbortController();
  model.on('triage', costing(5000, submit({}))).on(
    'triage',
    meanwhile(() => stopping.abort()),
    submit({}),
  );
  await using replayer = new Replayer(deps, source);
  const replay = (conditions, signal = neverAborted) =>
    replayer.replay(caseOf(commits.base, commits.fix), conditions, { signal });

  expect(await replay(conditionsOf({ tokens: 5000 }))).toMatchObject({ status: 'capped', solved: false });
  expect(await replay(conditionsOf(), stopping.signal)).toMatchObject({ status: 'interrupted', solved: false });
  expect(model.stages).toEqual(['triage', 'triage']);

  startScript().model.on('triage', say('Let me think.'));
  expect(await replay(conditionsOf())).toMatchObject({
    status: 'judged',
    reason: expect.stringContaining('no valid tool'),
  });

  deps.models = startScript({ OPENAI_API_KEY: 'not-the-right-key' }).models;
  expect(await replay(conditionsOf())).toMatchObject({ status: 'errored', solved: false });
  expect(await deps.store.repositories.isKnown('replay-real')).toBe(false);
});

test('in a backtest, a failing sandbox counts against neither side', async () => {
  const { model, deps } = setUp();
  const { store } = deps;
  const [repositoryId, at] = ['growing', new Date().toISOString()];
  const mirror = mirrors.of(repositoryId);
  const { id } = await createTask(store, { repositoryId, settings });
  const task = withState(await store.tasks.get(id), { status: 'succeeded', kind: 'fix' });
  const trajectory = await trajectoryOf(task, await store.ledger.bill(id), mirror, []);
  await saveTrajectory(store, { ...trajectory, base: commits.base, pull: 1 });
  const merged = { outcome: 'merged', head: commits.fix, edits: [], byWriter: true, at };
  await savePrOutcome(store.db, repositoryId, 1, merged);
  const page = { name: 'sums', instructions: 'Add.', words: [], labels: [], paths: [], kinds: ['fix'], stages: [] };
  await saveDraft({ store, repositoryId }, page.name, { page, draftedFrom: [], heldOut: [] });
  const restore = (...args) =>
    model.requests.length > 0 ? Promise.reject(new Error('No room.')) : sandboxes.restore(...args);

  await advanceBacktests({
    ...{ repositoryId, signal: neverAborted, fetch: () => mirror.fetch(repository, [MAIN]) },
    deps: { ...deps, sandboxes: { ...sandboxes, restore }, learningUsd: 100 },
  });

  expect(model.stages).toEqual(['triage']);
  expect(await backtestCases({ store, repositoryId }, page.name)).toEqual([
    { taskId: id, solvedWith: null, solvedWithout: null, isUsable: false },
  ]);
});
