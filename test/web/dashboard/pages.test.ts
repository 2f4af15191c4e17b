import { sql } from 'kysely';
import { enrolInTrial, saveDraft, saveTrialResult } from '../../../src/features/specialists/queries.ts';
import { REPLAY_PREFIX } from '../../../src/store/tasks.ts';
import { ENTRIES_PER_PAGE } from '../../../src/web/dashboard/task/transcript.ts';
import { TASKS_PER_PAGE } from '../../../src/web/dashboard/task-list.ts';
import { AWKWARD } from '../../store/database.ts';
import { repositoryWith } from '../../store/past.ts';
import { finding } from '../../support/model/steps.ts';
import { candidate, command, HOSTILE, passed, provenBy, SECRET, usePages } from './fixture.ts';

const fixture = usePages();
const { note, lesson, lessonsOf } = fixture;

describe('the list of tasks', () => {
  test('is the first page, and says what to do while the only task is a backtest', async () => {
    await fixture.task(`${REPLAY_PREFIX}1`);
    expect(await fixture.operator.send('/')).toMatchObject({ status: 303, location: '/dashboard' });
    expect((await fixture.operator.send('/dashboard')).text).toContain('No tasks yet');
  });

  test('is filtered by repository, status, kind, proof and text', async () => {
    const [one, other] = [await fixture.repository(), await fixture.repository()];
    const delivery = { branch: 'b', head: 'h', pull: { number: 70 } };
    const fixed = { status: 'succeeded', kind: 'fix', candidate: candidate(provenBy('t')), delivery };
    const triage = { kind: 'fix', difficulty: 'easy', confidence: 1, stages: [], question: null };
    const unproven = { kind: 'docs', triage, candidate: candidate({ status: 'unproven', reason: AWKWARD }) };
    await fixture.task(one, { title: 'Sum skips 100% of it', number: 7, state: fixed });
    const docs = await fixture.task(one, { title: 'Explain "kind":"fix"', body: AWKWARD, number: 17, state: unproven });
    await fixture.task(other, { title: 'Elsewhere \\u0000' });
    const maintainer = await fixture.maintainerOf(one, other);
    const titles = (query) => maintainer.titles(query);

    const [sum, explain] = [['Sum skips 100% of it'], [docs.brief.title]];
    expect(await titles(`?repository=${one}`)).toEqual([...explain, ...sum]);
    for (const query of ['status=+SUCCEEDED', 'kind=fix', 'proof=proven', 'q=SKIPS++sum', 'q=%25', 'q=%237', 'q=70'])
      expect([query, await titles(`?${query}`)]).toEqual([query, sum]);
    for (const query of ['kind=docs', 'proof=unproven', `q=${docs.id}`])
      expect(await titles(`?${query}`)).toEqual(explain);
    expect(await titles('?kind=docs&proof=proven')).toEqual([]);
    expect(await titles('?status=nonsense&page=-1&q=%00&repository=%00')).toHaveLength(3);
  });

  test('comes in pages that keep the filters', async () => {
    const repository = await fixture.repository();
    for (let number = 0; number <= TASKS_PER_PAGE; number++)
      await fixture.task(repository, { title: `Task ${number}` });
    const { markup } = await fixture.operator.send(`/dashboard?repository=${repository}`);
    expect(markup).toContain(`href="/dashboard?repository=${repository}&amp;page=2"`);
    expect(await fixture.operator.titles(`?repository=${repository}&page=2`)).toEqual(['Task 0']);
  });

  test('lets only the operator pause, and tells everyone', async () => {
    const maintainer = await fixture.maintainerOf(await fixture.repository());
    expect((await maintainer.press('/dashboard/pause')).status).toBe(404);
    expect(await fixture.store.controls.paused()).toBeNull();

    await fixture.operator.press('/dashboard/pause');
    const { text } = await maintainer.send('/dashboard/insights');
    expect(text).toContain('All work is paused');
    expect(text).not.toContain('Resume');
    await fixture.operator.press('/dashboard/resume');
    expect(await fixture.store.controls.paused()).toBeNull();
  });
});

test("a maintainer finds nothing of another's repository, and can change nothing in it", async () => {
  const [mine, theirs] = [await fixture.repository('acme/mine'), await fixture.repository('rival/hidden')];
  await fixture.task(mine, { title: 'Mine' });
  const task = await fixture.task(theirs, { title: 'Hidden' });
  await fixture.store.ledger.chargeCall(task, 'code', 'm', {
    inputTokens: 1,
    cachedTokens: 0,
    outputTokens: 1,
    usd: 77,
  });
  await repositoryWith(fixture.store, [{ outcome: 'merged', usd: 77, endedAt: new Date().toISOString() }], theirs);
  await lesson(theirs, 'Hidden rule');
  const maintainer = await fixture.maintainerOf(mine);

  for (const path of ['', '/repositories', '/insights']) {
    expect((await maintainer.send(`/dashboard${path}`)).text).not.toMatch(/hidden|\$77/i);
    expect((await fixture.operator.send(`/dashboard${path}`)).text).toMatch(/hidden/i);
  }
  expect(await maintainer.titles(`?q=${task.id}`)).toEqual([]);
  const missing = await maintainer.send('/dashboard/tasks/none');
  const place = `/dashboard/repositories/${theirs}`;
  for (const path of [task.path, place, `/dashboard?repository=${theirs}`, `/dashboard/insights?repository=${theirs}`])
    expect(await maintainer.send(path)).toMatchObject({ status: 404, text: missing.text });
  const actions = [`${task.path}/retry`, `${task.path}/stop`, `${place}/check`, `${place}/lessons/1/delete`];
  for (const path of [...actions, `${place}/lessons/1/edit`])
    expect((await maintainer.press(path, { text: 'Mine now' })).status).toBe(404);
  expect([fixture.asked, await lessonsOf(theirs)]).toEqual([[], ['Hidden rule']]);
});

test("people's and models' words stay text on every page, and secrets are masked", async () => {
  const text = `${HOSTILE} ${SECRET}`;
  const repository = await fixture.repository();
  const review = { summary: text, findings: [finding({ title: text, detail: text, path: text })], unseen: [text] };
  const stop = { cause: 'question', question: text };
  const state = { status: 'waiting', stop, guidance: [text], candidate: candidate(provenBy(text), text) };
  const task = await fixture.task(repository, { title: text, body: text, state, events: [passed('reviewer', review)] });
  const calls = [HOSTILE, JSON.stringify({ old: HOSTILE, new: HOSTILE })].map((given) => ({
    id: '1',
    name: 'edit',
    arguments: given,
  }));
  const usage = { inputTokens: 1, cachedTokens: 0, outputTokens: 1, usd: null };
  await note(
    task,
    'reviewer',
    { type: 'prompt', model: HOSTILE, tools: [], messages: [{ role: 'user', text: HOSTILE, images: 0 }] },
    { type: 'reply', model: HOSTILE, text: HOSTILE, calls, usage, milliseconds: 1 },
    { type: 'fault', model: HOSTILE, message: HOSTILE },
    { type: 'diff', tree: state.candidate.change.tree, patch: `diff --git a/${HOSTILE}\n@@ -1 +1 @@\n+${HOSTILE}` },
    command(HOSTILE),
  );
  await lesson(repository, text);
  const diagnoses = [{ subject: text, status: 'problem', finding: text, cure: text, detail: text }];
  await fixture.store.readiness.save(repository, { diagnoses, trial: null });

  const search = `/dashboard?q=${encodeURIComponent(HOSTILE)}`;
  for (const path of [search, task.path, `${task.path}?stage=reviewer-1`, `/dashboard/repositories/${repository}`]) {
    const page = await fixture.operator.send(path);
    expect(page.text).toContain(HOSTILE);
    expect(page.markup).not.toMatch(/<script|<img|onerror="/);
    expect(page.markup).not.toContain(SECRET);
  }
});

describe("a task's page", () => {
  test("shows a gate's verdict with its findings and its cost, and links to GitHub", async () => {
    const delivery = { branch: 'b', head: 'h', pull: { number: 8 } };
    const task = await fixture.task(await fixture.repository(), { number: 7, state: { delivery } });
    await fixture.store.ledger.chargeCall(task, 'security', 'm', {
      inputTokens: 9,
      cachedTokens: 0,
      outputTokens: 1,
      usd: 0.25,
    });
    const review = { summary: 'One hole.', findings: [finding({ title: 'It evals' })], unseen: [] };
    await fixture.save(task, [passed('security', review)]);

    const { text, markup } = await fixture.operator.send(`${task.path}?stage=security-1`);
    expect(text).toMatch(/Security failed 1 model call \$0.250 One hole. high It evals .* blocks the change/);
    expect(markup).toContain('href="https://github.example/acme/widgets/issues/7"');
    expect(markup).toContain('href="https://github.example/acme/widgets/pull/8"');
  });

  test('shows what the recall stage found', async () => {
    const recall = { lessons: [], related: [], patterns: [], likelyFiles: ['src/sum.js'], specialist: null };
    const task = await fixture.task(await fixture.repository(), { events: [passed('recall', recall)] });
    expect((await fixture.operator.send(`${task.path}?stage=recall-1`)).text).toContain('Likely files src/sum.js');
  });

  test('holds one page of one run, however long the transcript is', async () => {
    const task = await fixture.task(await fixture.repository(), {
      events: [passed('code', null), passed('code', null)],
    });
    await note(task, 'code', ...Array.from({ length: 3000 }, (_, index) => command(`step-${index};`)));
    await note(task, 'code', command('again;'));

    const steps = async (query) =>
      new Set((await fixture.operator.send(task.path + query)).text.match(/step-\d+;|again;/g));
    expect((await steps('')).size).toBe(0);
    expect((await steps('?stage=code-1')).size).toBe(ENTRIES_PER_PAGE);
    expect([...(await steps('?stage=code-1&page=999'))].at(-1)).toBe('step-2999;');
    expect([...(await steps('?stage=code-2'))]).toEqual(['again;']);
  });

  test('says when the transcript has passed its retention', async () => {
    const task = await fixture.task(await fixture.repository(), { events: [passed('research', 'It is the loop.')] });
    expect((await fixture.operator.send(task.path)).text).not.toContain('kept for 30 days');
    await sql`update events set at = now() - interval '31 days' where task_id = ${task.id}`.execute(fixture.store.db);
    expect((await fixture.operator.send(`${task.path}?stage=research-1`)).text).toMatch(
      /kept for 30 days.*It is the loop/,
    );
  });

  test('passes on a retry and a stop, and keeps the guidance when it is refused', async () => {
    const state = { status: 'waiting', stop: { cause: 'moved' } };
    const { id, path } = await fixture.task(await fixture.repository(), { state });
    const { location } = await fixture.operator.press(`${path}/retry`, { guidance: ' Use\r\na loop ', stops: 0 });
    expect((await fixture.operator.send(location)).text).toContain('asked to try again');
    await fixture.operator.press(`${path}/stop`);
    expect((await fixture.operator.press(`${path}/retry`, { guidance: 'x'.repeat(6000) })).text).toContain(
      'Shorten it',
    );
    expect(fixture.asked).toEqual([
      ['retry', { taskId: id, stops: 0 }, 'Use\na loop'],
      ['stop', id],
    ]);

    fixture.answer = { ok: false, message: 'GitHub does not answer.' };
    const refused = await fixture.operator.press(`${path}/retry`, { guidance: 'My long advice' });
    expect(refused).toMatchObject({ status: 422, text: expect.stringMatching(/does not answer.*My long advice/) });
    expect(refused.markup).not.toContain('data-live');
  });

  test('leads to the later task of its thread in place of a retry', async () => {
    const [repository, state] = [await fixture.repository(), { status: 'cancelled', stop: { cause: 'stopped' } }];
    const first = await fixture.task(repository, { state });
    expect((await fixture.operator.send(first.path)).markup).toContain(`${first.path}/retry`);
    const second = await fixture.task(repository, { thread: first.thread });
    const { markup } = await fixture.operator.send(first.path);
    expect(markup).toContain(`href="${second.path}"`);
    expect(markup).not.toContain('/retry');
  });
});

describe("a repository's page", () => {
  test("shows a specialist's trial, and asks for a check", async () => {
    const repository = await fixture.repository();
    const page = { name: 'dates', instructions: 'Mind UTC.', stages: [], words: [], labels: [], paths: [], kinds: [] };
    const scope = { store: fixture.store, repositoryId: repository };
    await saveDraft(scope, 'dates', { page, draftedFrom: [], heldOut: [] });
    for (const [id, withIt] of Object.entries({ a: true, b: true, c: false })) {
      await enrolInTrial(scope, id, 'dates', withIt);
      await saveTrialResult(scope, id, withIt);
    }
    const { text } = await fixture.operator.send(`/dashboard/repositories/${repository}`);
    expect(text).toMatch(/Not checked yet.*dates grown here.*With it 2 of 2 merged Without it 0 of 1 merged/);
    await fixture.operator.press(`/dashboard/repositories/${repository}/check`);
    expect(fixture.asked).toEqual([['checkReadiness', repository]]);
  });
});

test('insights add up the visible repositories, or show one', async () => {
  const endedAt = new Date().toISOString();
  const recent = { endedAt, startedAt: new Date(Date.parse(endedAt) - 600_000).toISOString() };
  const one = await repositoryWith(fixture.store, [
    { ...recent, outcome: 'merged', usd: 2 },
    { outcome: 'closed', endedAt: '2001-01-01T00:00:00.000Z' },
  ]);
  const other = await repositoryWith(fixture.store, [{ ...recent, outcome: 'closed', isProven: false }]);
  const maintainer = await fixture.maintainerOf(one, other);

  const both = await maintainer.send('/dashboard/insights');
  expect(both.text).toMatch(/Merge rate 50%.*Proven share 50%.*Time to pull request 10 min.*Cost per merge \$3.00/);
  expect(both.text).toContain('2 2 1 50% 50% 10 min $3.00 $3.00');
  expect(both.markup).not.toContain('NaN');
  const single = await maintainer.send(`/dashboard/insights?repository=${other}`);
  expect(single.text).toMatch(/Merge rate 0%.*Nothing has been merged/);
});
