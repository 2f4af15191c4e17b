import { jest } from '@jest/globals';
import fc from 'fast-check';
import { sql } from 'kysely';
import { handleDelivery } from '../../../src/hosts/github/webhooks/dispatch.ts';
import { clientAddress, MAX_FAILURES } from '../../../src/web/auth/admin-token.ts';
import { returnPath } from '../../../src/web/auth/browser.ts';
import { OPERATOR } from '../../../src/web/ports.ts';
import { AWKWARD, createTask, withState } from '../../store/database.ts';
import { refusal } from '../../support/github/basics.ts';
import { hiddenFields } from '../../support/http-browser.ts';
import { SECRET, TOKEN, useServers, viewerOf } from './fixture.ts';

const fixture = useServers();
const SIGN_IN = '/dashboard/sign-in';
const landsOn = async (browser) => (await browser.open('/dashboard')).url.pathname;
const linesOf = ({ text }) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

describe('the operator', () => {
  test('is asked for the token, and then lands on the page that was asked for', async () => {
    const browser = (await fixture.serve()).browser();
    const form = hiddenFields(await browser.open('/dashboard/tasks/7?all=1'));
    const refused = await browser.post(SIGN_IN, { ...form, token: 'a guess' });
    expect([refused.status, refused.text.includes('a guess')]).toEqual([401, false]);

    const page = await browser.post(SIGN_IN, { ...hiddenFields(refused), token: ` ${TOKEN}\r\n` });
    expect(page.url.pathname + page.url.search).toBe('/dashboard/tasks/7?all=1');
    expect(viewerOf(page)).toEqual({ name: 'operator', isOperator: true, repositoryIds: null });
  });

  test.each([
    [{}, false],
    [{ 'x-forwarded-proto': 'https' }, true],
    [{ origin: 'https://redgreen.test' }, true],
  ])('gets a cookie that no script reads, with the headers %j', async (headers, isSecure) => {
    const browser = (await fixture.serve({ AGENT_PUBLIC_URL: 'https://redgreen.test' })).browser();
    const answer = await browser.send(SIGN_IN, { method: 'POST', body: `token=${TOKEN}`, headers });
    const attributes = answer.headers.getSetCookie()[0].split('; ');
    expect(attributes).toEqual(expect.arrayContaining(['HttpOnly', 'SameSite=Lax', 'Path=/dashboard']));
    expect(attributes.includes('Secure')).toBe(isSecure);
    const stored = JSON.stringify(await fixture.store.db.selectFrom('sessions').selectAll().execute());
    expect(stored).not.toContain(browser.cookies().get('redgreen_session'));
  });

  test('has a session on every server, until the token changes or they sign out', async () => {
    const browser = (await fixture.serve()).browser();
    const page = await browser.signInWithToken(TOKEN);
    const headers = { cookie: `other=1; redgreen_session=${browser.cookies().get('redgreen_session')}` };
    const statusOn = async (server) => (await server.browser().send('/dashboard', { headers })).status;
    const [second, changed] = [await fixture.serve(), await fixture.serve({ token: 'another-token-altogether' })];
    expect([await statusOn(second), await statusOn(changed)]).toEqual([200, 303]);

    await browser.post('/dashboard/sign-out', hiddenFields(page));
    expect([await statusOn(second), browser.cookies().has('redgreen_session')]).toEqual([303, false]);
  });

  test('is signed out after twelve hours, and the session is deleted', async () => {
    const browser = (await fixture.serve()).browser();
    await browser.signInWithToken(TOKEN);
    await fixture.age('11 hours');
    await fixture.store.sessions.tidy();
    expect(await landsOn(browser)).toBe('/dashboard');
    await fixture.age('1 hour');
    expect(await landsOn(browser)).toBe(SIGN_IN);
    await fixture.store.sessions.tidy();
    expect(await fixture.store.db.selectFrom('sessions').selectAll().execute()).toEqual([]);
  });

  test('is not locked out by someone else who keeps giving a wrong token', async () => {
    const server = await fixture.serve();
    const [known, other] = [server.browser(), server.browser()];
    await known.signInWithToken(TOKEN);
    other.cookies().set('redgreen_browser', 'not.ours');
    for (let tries = 0; tries < MAX_FAILURES; tries++) expect((await other.signInWithToken('no')).status).toBe(401);

    expect((await other.signInWithToken(TOKEN)).status).toBe(429);
    const headers = { authorization: `Bearer ${TOKEN}` };
    expect((await other.send('/dashboard/audit.jsonl', { headers })).status).toBe(429);
    expect((await known.signInWithToken(TOKEN)).status).toBe(200);
    expect((await server.browser().signInWithToken(TOKEN, { 'x-forwarded-for': '192.0.2.7' })).status).toBe(200);
  });
});

test('the way back after signing in never leaves the dashboard', () => {
  const piece = fc.constantFrom(
    '/',
    '\\',
    '..',
    '/dashboard',
    'https:',
    'javascript:',
    'a.test',
    '@',
    '?',
    '\r\n',
    '%2e',
    '表',
  );
  const isInside = (pieces) => /^\/dashboard([/?][!-~]*)?$/.test(returnPath(pieces.join('')));
  expect(fc.check(fc.property(fc.array(piece), isInside), { seed: 1, numRuns: 2000 }).counterexample).toBeNull();
});

test.each([
  ['203.0.113.9', '192.0.2.1', '203.0.113.9'],
  ['::ffff:172.18.0.1', '192.0.2.1, 198.51.100.2', '198.51.100.2'],
  ['::1', undefined, '::1'],
  ['', '192.0.2.1', ''],
])('a request from %s, forwarded for %s, counts against %s', (peer, forwarded, address) => {
  expect(clientAddress(peer, forwarded)).toBe(address);
});

describe('an action', () => {
  test('is taken only from a form of this session, on this site', async () => {
    const server = await fixture.serve();
    const browser = server.browser();
    const form = { ...hiddenFields(await browser.signInWithToken(TOKEN)), words: 'a\r\nb\0' };
    const anothers = hiddenFields(await server.browser().signInWithToken(TOKEN));
    const touch = (fields, headers) => browser.post('/dashboard/touch/1', fields, headers);

    expect(await touch(form, { origin: server.url })).toMatchObject({ status: 200, text: 'a\nb' });
    const refusals = [
      touch({}),
      touch(anothers),
      touch(form, { origin: 'https://elsewhere.test' }),
      touch(form, { origin: 'null' }),
      touch(form, { 'sec-fetch-site': 'same-site' }),
      browser.signInWithToken(TOKEN, { 'sec-fetch-site': 'cross-site' }),
      touch({ ...form, words: 'x'.repeat(70_000) }),
    ];
    expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([403, 403, 403, 403, 403, 403, 413]);
  });

  test('from an expired session leads through signing in to the page that it was on', async () => {
    const server = await fixture.serve();
    const page = await server.browser().post('/dashboard/touch/1', {}, { referer: `${server.url}/dashboard/tasks/7` });
    expect(hiddenFields(page)).toEqual({ next: '/dashboard/tasks/7' });
  });
});

describe('a maintainer', () => {
  async function signedIn() {
    const [repo, browser] = [fixture.createRepo(), (await fixture.serve()).browser()];
    return { repo, browser, page: await browser.signInWithGitHub(fixture.github, repo.writer) };
  }

  test('sees what they can write to, and their own token is kept nowhere', async () => {
    const [own, readable, foreign] = [fixture.createRepo(), fixture.createRepo(), fixture.createRepo()];
    readable.record.people.set(own.writer, 'read');
    const browser = (await fixture.serve()).browser();
    const page = await browser.signInWithGitHub(fixture.github, own.writer, '/dashboard/tasks/7');

    expect(page.url.pathname).toBe('/dashboard/tasks/7');
    expect(viewerOf(page)).toEqual({ name: own.writer, isOperator: false, repositoryIds: [own.id] });
    const touch = async ({ id }) => (await browser.post(`/dashboard/touch/${id}`, hiddenFields(page))).status;
    expect([await touch(own), await touch(readable), await touch(foreign)]).toEqual([200, 404, 404]);
    expect(
      fixture.github.requests.findLast(({ path }) => path.endsWith('/authorize')).query.code_challenge,
    ).toHaveLength(43);
    const { rows } = await sql`select s::text from sessions s union all select a::text from actions a`.execute(
      fixture.store.db,
    );
    expect(JSON.stringify([rows, [...browser.cookies()]])).not.toContain(
      [...fixture.github.oauth.tokens.keys()].at(-1),
    );
  });

  test('who loses write access cannot act from that moment', async () => {
    const { repo, browser, page } = await signedIn();
    repo.record.people.set(repo.writer, 'read');
    expect((await browser.post(`/dashboard/touch/${repo.id}`, hiddenFields(page))).status).toBe(404);
    expect(viewerOf(await browser.open('/dashboard')).repositoryIds).toEqual([]);
  });

  test('who loses write access sees nothing after five minutes', async () => {
    const { repo, browser } = await signedIn();
    repo.record.people.delete(repo.writer);
    const asked = fixture.github.requests.length;
    await browser.open('/dashboard');
    expect(fixture.github.requests).toHaveLength(asked);
    await fixture.age('5 minutes');
    expect(viewerOf(await browser.open('/dashboard')).repositoryIds).toEqual([]);
  });

  test('is shown nothing while GitHub cannot confirm them, and all again afterwards', async () => {
    const { repo, browser } = await signedIn();
    let isDown = true;
    repo.injectFault(() => isDown && refusal(401, 'Bad credentials'));
    await fixture.age('5 minutes');
    expect((await browser.open('/dashboard')).status).toBe(503);
    isDown = false;
    expect(viewerOf(await browser.open('/dashboard')).repositoryIds).toEqual([repo.id]);
  });

  test("is told the remedy when the operator's proxy or a certificate keeps GitHub out of reach", async () => {
    const [repo, server, send] = [fixture.createRepo(), await fixture.serve(), fetch];
    const browser = server.browser();
    browser.cookies(fixture.github.url).set('dotcom_user', repo.writer);
    const untrusted = new TypeError('fetch failed', { cause: { code: 'SELF_SIGNED_CERT_IN_CHAIN' } });
    using _fetch = jest
      .spyOn(globalThis, 'fetch')
      .mockImplementation((url, init) =>
        `${url}`.endsWith('/access_token') ? Promise.reject(untrusted) : send(url, init),
      );

    const page = await browser.open(`${SIGN_IN}/github`);

    expect(page).toMatchObject({ status: 503, text: expect.stringContaining('NODE_EXTRA_CA_CERTS') });
  });

  test('is signed in only in the browser that began it, and by one code only once', async () => {
    const [repo, server] = [fixture.createRepo(), await fixture.serve()];
    const [first, second] = [server.browser(), server.browser()];
    first.cookies(fixture.github.url).set('dotcom_user', repo.writer);
    const { next: callback } = await first.send((await first.send(`${SIGN_IN}/github`)).next);
    const attempt = first.cookies().get('redgreen_attempt');

    expect((await second.open(callback)).status).toBe(400);
    await second.send(`${SIGN_IN}/github`);
    expect((await second.open(callback)).status).toBe(400);
    expect((await first.open(callback)).status).toBe(200);
    second.cookies().set('redgreen_attempt', attempt);
    expect((await second.open(callback)).text).toContain('no longer accepts');
  });

  test.each([
    ['declines', {}, () => '', 'did not sign you in'],
    ['can only read', {}, () => 'outsider', 'can write to none'],
    ['writes for an owner who is not served', { AGENT_ALLOWED_OWNERS: 'other' }, (repo) => repo.writer, 'to none'],
    ['meets a wrong client secret', { GITHUB_CLIENT_SECRET: 'stale' }, (repo) => repo.writer, 'GITHUB_CLIENT_SECRET'],
  ])('who %s is told so, and stays out', async (_, variables, who, words) => {
    const browser = (await fixture.serve(variables)).browser();
    const page = await browser.signInWithGitHub(fixture.github, who(fixture.createRepo()));
    expect(page).toMatchObject({ status: 403, text: expect.stringContaining(words) });
    expect(await landsOn(browser)).toBe(SIGN_IN);
  });

  test('starts at the public address, or is told what the operator must set', async () => {
    const AGENT_PUBLIC_URL = 'https://redgreen.test';
    const pageOf = async (variables) => (await (await fixture.serve(variables)).browser().open(SIGN_IN)).text;
    expect(await pageOf({ AGENT_PUBLIC_URL })).toContain(`href="${AGENT_PUBLIC_URL}${SIGN_IN}/github?`);
    expect(await pageOf({ AGENT_PUBLIC_URL, GITHUB_CLIENT_ID: '', GITHUB_CLIENT_SECRET: '' })).toMatch(
      /redgreen\.test\/dashboard\/callback.*GITHUB_CLIENT_ID/s,
    );
  });
});

describe('the buttons', () => {
  const click = (actor = OPERATOR) => ({ actor, id: crypto.randomUUID() });
  const writerOf = ({ writer }) => ({ name: writer, isOperator: false });
  const requestsIn = async ({ thread }) =>
    (await fixture.store.inbox.pendingRequests(thread)).map(({ payload }) => payload);

  async function taskIn(repo, suffix = '') {
    const { number } = repo.record.issues[0] ?? repo.openIssue({ title: 'As it is now' });
    const address = { installationId: repo.record.installation.id, repositoryId: repo.record.id };
    const origin = { ...address, number, issue: number, isQuiet: false, waived: [] };
    return createTask(fixture.store, {
      repositoryId: repo.id,
      accountId: String(address.installationId),
      thread: `${repo.id}#${number}${suffix}`,
      origin: { ...origin, pull: null, base: null, requester: null, label: null },
    });
  }

  async function fail(task) {
    const { lease } = await fixture.store.tasks.claim(task.id);
    await fixture.store.tasks.save(lease, { task: withState(task, { status: 'failed' }), patches: [], events: [] });
    return task;
  }

  const seen = ({ id, state }) => ({ taskId: id, stops: state.stops });

  test("Retry queues the command's own request, once for a double click", async () => {
    const [repo, { dashboard }] = [fixture.createRepo(), await fixture.serve()];
    const [task, once] = [await fail(await taskIn(repo)), click(writerOf(repo))];
    const retry = () => dashboard.retry(seen(task), 'Mind <!-- zero -->', once);

    expect((await Promise.all([retry(), retry()])).map(({ ok }) => ok)).toEqual([true, true]);
    expect(await requestsIn(task)).toMatchObject([
      {
        verb: 'retry',
        words: 'Mind <!-- zero -->',
        requester: repo.writer,
        isOnPull: false,
        brief: { title: 'As it is now' },
      },
    ]);
    await fixture.store.inbox.finishRequest((await fixture.store.inbox.pendingRequests(task.thread))[0].id);
    await taskIn(repo);
    expect([(await retry()).ok, await requestsIn(task), repo.botComments]).toEqual([true, [], []]);
  });

  test('Retry goes by agent.yml, whose list of users does not bind the operator', async () => {
    const [repo, { dashboard }] = [fixture.createRepo({ config: 'allowed_users: [someone]\n' }), await fixture.serve()];
    const task = await fail(await taskIn(repo));
    expect((await dashboard.retry(seen(task), null, click(writerOf(repo)))).message).toContain('allowed_users');
    expect((await dashboard.retry(seen(task), null, click())).ok).toBe(true);
    expect(await requestsIn(task)).toMatchObject([{ requester: null }]);
    await fixture.store.inbox.finishRequest((await fixture.store.inbox.pendingRequests(task.thread))[0].id);
    repo.push('main', { '.github/agent.yml': 'enabled: false\n' }, 'Switch it off');
    expect((await dashboard.retry(seen(task), 'again', click())).message).toContain('enabled');
    repo.push('main', { '.github/agent.yml': 'proof: perhaps\n' }, 'Break it');
    expect((await dashboard.retry(seen(task), 'again', click())).message).toContain('agent.yml, line 1, proof');
    expect([await requestsIn(task), repo.botComments]).toEqual([[], []]);
  });

  test.each([
    ['min_role: write', [true, true]],
    ['min_role: admin', [false, true]],
    ['allowed_users: [someone]', [false, true]],
    ['enabled: false', [false, false]],
  ])('with %s, whether a writer and the operator may change lessons is %j', async (setting, expected) => {
    const [repo, { dashboard }] = [fixture.createRepo({ config: `${setting}\n` }), await fixture.serve()];
    const { accountId } = await taskIn(repo);
    await fixture.store.repositories.remember({ id: repo.id, accountId, name: repo.record.fullName });
    const results = await Promise.all([writerOf(repo), OPERATOR].map((it) => dashboard.mayChangeLessons(repo.id, it)));
    expect(results.map(({ ok }) => ok)).toEqual(expected);
  });

  test('Retry says why it does nothing', async () => {
    const [repo, { dashboard }] = [fixture.createRepo(), await fixture.serve()];
    const [earlier, later, question] = [
      await fail(await taskIn(repo)),
      await fail(await taskIn(repo)),
      await fail(await taskIn(repo, '?')),
    ];
    const why = async (task, actor, board = dashboard) => (await board.retry(seen(task), null, click(actor))).message;
    const narrow = (await fixture.serve({ AGENT_ALLOWED_OWNERS: 'other' })).dashboard;

    expect(await why(earlier)).toContain('A later task');
    expect(await why(question)).toContain('/agent ask');
    expect(await why(await createTask(fixture.store))).toContain('command line');
    expect(await why(later, { name: 'outsider', isOperator: false })).toContain('does not let you');
    expect(await why(later, OPERATOR, narrow)).toContain('AGENT_ALLOWED_OWNERS');
    repo.record.issues[0].deleted = true;
    expect(await why(later)).toContain('is gone');
    expect(await requestsIn(later)).toEqual([]);
  });

  test('Stop cancels the task without GitHub, and never a later one from an old page', async () => {
    const [repo, { dashboard }] = [fixture.createRepo(), await fixture.serve()];
    const [earlier, later] = [await fail(await taskIn(repo)), await taskIn(repo)];
    const cancellation = async () => (await fixture.store.tasks.get(later.id)).state.stop;
    const asked = fixture.github.requests.length;

    expect([(await dashboard.stop(earlier.id, click())).ok, await cancellation()]).toEqual([false, null]);
    expect([(await dashboard.stop(later.id, click())).ok, await cancellation()]).toEqual([true, { cause: 'stopped' }]);
    expect(fixture.github.requests).toHaveLength(asked);
  });

  test('a name comes with the installation, follows a rename, and is purged with the readiness', async () => {
    const [repo, { dashboard, deps }] = [fixture.createRepo(), await fixture.serve()];
    const { id, installation, fullName } = repo.record;
    const hear = async (event, payload) => {
      const delivery = { id: crypto.randomUUID(), event, payload: JSON.stringify({ ...payload, installation }) };
      await fixture.store.inbox.insertDeliveries([delivery]).execute();
      await handleDelivery(delivery.id, deps);
    };
    await hear('installation', { action: 'created', repositories: [{ id, full_name: fullName }] });
    expect(await dashboard.repositories([repo.id])).toEqual([{ id: repo.id, name: fullName, url: repo.record.web }]);
    repo.rename('abacus');
    await hear('repository', { action: 'renamed', repository: { id } });
    expect(await dashboard.repositories([repo.id])).toMatchObject([{ name: repo.record.fullName }]);

    const readiness = { diagnoses: [{ subject: 'Tests', status: 'ok', finding: AWKWARD }], trial: null };
    await fixture.store.readiness.save(repo.id, readiness);
    await Promise.all([1, 2].map(() => dashboard.checkReadiness(repo.id, click())));
    expect(await requestsIn({ thread: `${id}#0?` })).toMatchObject([{ verb: 'doctor' }]);
    expect(await dashboard.readiness(repo.id)).toMatchObject({ isChecking: true, last: { readiness } });

    await fixture.store.repositories.purge(repo.id);
    await fixture.store.readiness.save(repo.id, readiness);
    expect(await dashboard.readiness(repo.id)).toEqual({ isChecking: false, last: null });
    expect(await dashboard.repositories([repo.id])).toEqual([]);
  });
});

describe('the audit export', () => {
  const AUDIT = '/dashboard/audit.jsonl';
  const asOperator = (server, query, token = TOKEN) =>
    server.browser().send(`${AUDIT}?${query}`, { headers: { authorization: `Bearer ${token}` } });

  async function namedTask(events = []) {
    const repo = fixture.createRepo();
    const accountId = String(repo.record.installation.id);
    await fixture.store.repositories.remember({ id: repo.id, accountId, name: repo.record.fullName });
    const task = await createTask(fixture.store, { repositoryId: repo.id, origin: { number: 4, requester: 'ada' } });
    const { lease } = await fixture.store.tasks.claim(task.id);
    const rows = events.map((data) => ({ stage: data.stage ?? null, type: data.type, data }));
    await fixture.store.transaction(({ tasks }) => tasks.save(lease, { task, patches: [], events: rows }));
    return { repo, task };
  }
  const outcome = (stage, result) => ({ type: 'outcome', stage, outcome: result });

  test('tells what happened in order, with secrets masked', async () => {
    const finding = { severity: 'high', path: 'a.js', line: 3, title: 'Leaks' };
    const review = { summary: AWKWARD, findings: [{ ...finding, category: '', detail: '' }], unseen: [] };
    const delivery = { branch: 'agent/issue-4', head: 'abc', pull: { number: 5 } };
    const { repo, task } = await namedTask([
      { type: 'start' },
      outcome('code', { status: 'errored', reason: `It printed ${SECRET}.` }),
      outcome('security', { status: 'passed', output: review }),
      outcome('deliver', { status: 'passed', output: { status: 'delivered', delivery } }),
    ]);
    const server = await fixture.serve();
    await fixture.store.ledger.chargeCall(task, 'code', 'coder', {
      inputTokens: 9,
      cachedTokens: 2,
      outputTokens: 1,
      usd: 0.5,
    });
    await fixture.store.ledger.chargeTime(task, 10);
    const actor = { name: 'operator', isOperator: false };
    await server.dashboard.record({ actor, action: 'edit-lesson', repositoryId: repo.id, details: { lesson: 2 } });

    const lines = linesOf(await asOperator(server, `repository=${repo.record.fullName.toUpperCase()}`));
    expect(lines.map(({ type, data }) => [type, data])).toEqual([
      ['task-created', { number: 4, requester: 'ada', title: AWKWARD }],
      ['stage', { stage: 'code', status: 'errored', reason: 'It printed [redacted].' }],
      ['stage', { stage: 'security', status: 'passed', reason: null }],
      [
        'verdict',
        {
          stage: 'security',
          verdict: 'failed',
          summary: AWKWARD,
          proof: null,
          findings: [{ ...finding, blocks: true }],
        },
      ],
      ['stage', { stage: 'deliver', status: 'passed', reason: null }],
      ['delivery', { ...delivery, pull: 5 }],
      ['spend', { stage: 'code', model: 'coder', input_tokens: 9, cached_tokens: 2, output_tokens: 1, usd: 0.5 }],
      ['edit-lesson', { via: 'dashboard', lesson: 2 }],
    ]);
    expect(lines.at(-1)).toMatchObject({
      version: 1,
      id: expect.stringMatching(/^action-\d+-0$/),
      at: expect.stringMatching(/^\d{4}-\d\d-\d\dT[\d:.]{15}Z$/),
      repository_id: repo.id,
      repository: repo.record.fullName,
      task: null,
      actor: 'github:operator',
    });
  });

  test('holds every line once, also when more than a page share one instant', async () => {
    const { repo, task } = await namedTask();
    await sql`insert into events (task_id, type, data)
      select ${task.id}, 'wake', '{"type":"wake"}' from generate_series(1, 450)`.execute(fixture.store.db);
    const ids = linesOf(await asOperator(await fixture.serve(), `repository=${repo.id}`)).map(({ id }) => id);
    expect([ids.length, new Set(ids).size]).toEqual([451, 451]);
  });

  test("is limited to a maintainer's repositories, and sign-ins are for the operator", async () => {
    const [own, foreign, server] = [await namedTask(), await namedTask(), await fixture.serve()];
    const browser = server.browser();
    expect((await browser.open(AUDIT)).url.pathname).toBe(SIGN_IN);
    await browser.signInWithGitHub(fixture.github, own.repo.writer);

    expect(linesOf(await browser.open(AUDIT))).toMatchObject([{ task: own.task.id }]);
    expect((await browser.open(`${AUDIT}?repository=${foreign.repo.id}`)).status).toBe(404);
    expect(linesOf(await asOperator(server, '')).at(-1)).toMatchObject({
      type: 'sign-in',
      actor: `github:${own.repo.writer}`,
    });
    expect((await asOperator(server, '', 'no')).status).toBe(401);
  });

  test('takes days and times as its bounds', async () => {
    const [{ repo, task }, server] = [await namedTask(), await fixture.serve()];
    await sql`update tasks set created_at = '2020-02-29T12:00:00Z' where id = ${task.id}`.execute(fixture.store.db);
    const count = async (query) => linesOf(await asOperator(server, `repository=${repo.id}&${query}`)).length;

    const within = ['from=2020-02-29&to=2020-02-29', 'from=2020-02-29T13:00:00+01:00', 'from=&to='];
    const without = ['from=2020-03-01', 'to=2020-02-28', 'to=2020-02-29T12:00:00Z'];
    expect(await Promise.all([...within, ...without].map(count))).toEqual([1, 1, 1, 0, 0, 0]);
    for (const query of ['from=yesterday', 'to=2021-02-29', 'from=0000-01-01', 'to=9999-12-31'])
      expect((await asOperator(server, query)).status).toBe(400);
  });
});
