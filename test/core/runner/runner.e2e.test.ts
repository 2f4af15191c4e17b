import { shell } from '../../support/fixtures/ecosystems.ts';
import { apiError } from '../../support/model/quirks.ts';
import { finding, findings, meanwhile, submit } from '../../support/model/steps.ts';
import { Repository } from '../../workspace/repository.ts';
import { rightFix, section, useRunner } from './rig.ts';

const begin = useRunner();
const ANSWER = submit({ answer: 'See check.sh:1.' });
/** Does something while the model thinks, and never answers. */
const hangAfter = (happen) => meanwhile(() => Promise.resolve(happen()).then(() => new Promise(() => {})));

test('a stop ends a model call', async () => {
  const { id, model, store, host, run } = await begin();
  model.on(
    'triage',
    hangAfter(() => store.tasks.requestCancellation(id, { cause: 'stopped' })),
  );

  expect(await run()).toMatchObject({ status: 'cancelled', stop: { cause: 'stopped' } });
  expect(host.reports.at(-1).task.state.status).toBe('cancelled');
});

test('a task goes on from its checkpoint on a machine with an empty mirror', async () => {
  const { model, run, moveToAnotherMachine, deliveredFile } = await begin();
  const stopping = new AbortController();
  model.on('code', rightFix).on(
    'reviewer',
    meanwhile(() => stopping.abort()),
    findings(),
  );

  expect((await run(stopping.signal)).status).toBe('running');
  moveToAnotherMachine();

  expect((await run()).status).toBe('succeeded');
  expect(['triage', 'reproduce', 'code'].map(model.timesAsked)).toEqual([1, 1, 1]);
  expect(await deliveredFile()).toContain('# Draft');
});

test("earlier attempts' trees are rebuilt too when a task starts again on another machine", async () => {
  const { model, run, resume, moveToAnotherMachine } = await begin({ kind: 'refactor' });
  model
    .on('code', rightFix)
    .on('code', rightFix)
    .on('code', submit({ status: 'blocked' }));
  model.on('reviewer', findings(finding({}))).on('arbiter', submit({ ruling: 'subtask' }));
  expect((await run()).stop).toEqual({ cause: 'subtask', number: 7 });

  moveToAnotherMachine();
  await resume('wake');

  expect(section(model.prompts('reflect')[1], 'failed_change')).toContain('# Draft');
});

test('a worker that has lost its lease neither saves nor publishes', async () => {
  const { id, model, store, host, run } = await begin({ kind: 'question' });
  model.on(
    'answer',
    meanwhile(() => store.tasks.claim(id)),
    ANSWER,
  );

  await run();

  expect((await store.tasks.get(id)).state).toMatchObject({ status: 'running', answer: null });
  expect(host.reports.filter(({ task }) => task.state.status !== 'running')).toEqual([]);
});

test('a stage that has crashed its worker three times is not tried again', async () => {
  const { id, model, store, run } = await begin();
  await run(AbortSignal.abort());
  for (const _ of [1, 2, 3]) await store.tasks.claim(id);

  expect((await run()).stop).toMatchObject({ cause: 'errored', reason: expect.stringContaining('died 3 times') });
  expect(model.requests).toEqual([]);
});

test('a last report that fails is made by the next run, and only once', async () => {
  const { model, host, run } = await begin({ kind: 'question' });
  model.on('answer', ANSWER);
  const { report } = host;
  host.report = () => Promise.reject(new Error('The host is down.'));
  await expect(run()).rejects.toThrow('The host is down.');

  host.report = report;
  await run();
  await run();

  expect(host.reports.map(({ task }) => task.state.status)).toEqual(['succeeded']);
  expect(model.requests).toHaveLength(1);
});

test("an internal error's text stays in the log", async () => {
  const { id, host, run } = await begin();
  host.preflight = () => Promise.reject(new Error('Private detail'));

  const { reason } = (await run()).stop;

  expect(reason).toContain(id);
  expect(reason).not.toContain('Private detail');
});

test('a long rate limit makes the task wait for its time', async () => {
  const { model, run } = await begin();
  model.quirk({ refuse: () => apiError(429, 'rate_limit_exceeded', 'Slow down.', {}, { 'retry-after': '900' }) });

  const { cause, until } = (await run()).stop;

  expect([cause, Date.parse(until) > Date.now()]).toEqual(['time', true]);
});

test.each([
  ['still merges cleanly is left behind', { 'NEWS.md': 'News.\n' }, 1],
  ['conflicts has the change made anew', { [shell.source]: shell.files[shell.source].replace('shift', 'shift 1') }, 2],
])('a base that moves and %s', async (_, edits, codings) => {
  const repository = new Repository();
  const tips = [repository.commit(shell.files)];
  const { model, host, run } = await begin({ repository });
  const move = meanwhile(() => tips.push(repository.commit({ ...shell.files, ...edits })));
  model.on('code', rightFix).on('reviewer', move, findings());

  expect((await run()).status).toBe('succeeded');

  expect(model.prompts('code').map((prompt) => section(prompt, 'files_with_conflicts'))).toEqual(
    [undefined, shell.source].slice(0, codings),
  );
  expect(host.delivered).toMatchObject([{ parents: [tips[codings - 1]] }]);
});
