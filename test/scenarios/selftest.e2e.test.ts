import { join } from 'node:path';
import { pino } from 'pino';
import { readEnvironment } from '../../src/config/environment.ts';
import { loadManifest } from '../../src/config/manifest.ts';
import { GitHubApp } from '../../src/hosts/github/api/app.ts';
import { reportJson } from '../../src/hosts/github/selftest/report.ts';
import { runSelftest } from '../../src/hosts/github/selftest/run.ts';
import { parseTarget } from '../../src/hosts/github/selftest/target.ts';
import { Mirror } from '../../src/workspace/mirror.ts';
import { useStore } from '../store/database.ts';
import { PERMISSIONS, refusal } from '../support/github/basics.ts';
import { losesReply } from '../support/github/faults.ts';
import { listen } from '../support/http.ts';
import { run } from '../support/shell.ts';
import { startWorld } from '../support/story/start-world.ts';

const database = useStore();

/** The command, with the running server's settings and no model. */
function command({ app }, args, env = {}) {
  const variables = { ...app.env, ...app.serverEnv, AGENT_MODEL: '', ...env };
  return run([process.execPath, '--liftoff-only', app.entry, 'selftest', ...args], { cwd: app.cwd, env: variables });
}

/** The same checks in this process, which saves creating a database for each. Returns the lines by subject. */
async function selftest({ app, repo, world }, { env, ...overrides } = {}) {
  const environment = readEnvironment({ ...app.env, ...app.serverEnv, ...env });
  const log = pino({ level: 'silent' });
  const lines = await runSelftest({
    app: new GitHubApp(environment.app, environment.github, log),
    target: { owner: repo.record.owner.login, repo: repo.record.name },
    mirror: new Mirror(join(world.dir, `selftest-${repo.record.id}.git`)),
    manifest: loadManifest(),
    signal: new AbortController().signal,
    ...{
      environment,
      log,
      store: database.store,
      secrets: [],
      modelNames: [],
      publicUrl: environment.publicUrl,
      waitMs: 60_000,
    },
    ...{ onCheck: () => {}, askToPress: null, ...overrides },
  });
  return Object.fromEntries(lines.map((line) => [line.subject, line]));
}

/** Changes the fake GitHub, which the tests share, until the result is disposed of. */
function meanwhile(object, changes) {
  const before = Object.fromEntries(Object.keys(changes).map((key) => [key, object[key]]));
  Object.assign(object, changes);
  return { [Symbol.dispose]: () => Object.assign(object, before) };
}

const subjects = (lines, wanted) =>
  Object.values(lines).flatMap(({ subject, status }) => (status === wanted ? [subject] : []));

/** Returns what is still open or pushed. The self-test's comment then counts as read. */
function leftIn({ record, botComments: _read }) {
  const open = record.issues.filter(({ state }) => state === 'open').map(({ number }) => `#${number}`);
  return [...open, ...[...record.refs.keys()].filter((ref) => ref.startsWith('refs/heads/agent/'))];
}

test('beside a running server, while GitHub lags: everything passes, no task starts, and nothing is left', async () => {
  const story = await startWorld();
  const { repo, app, model, world } = story;
  using _lag = meanwhile(world.github.lag, { tokens: 100, refs: 100, reads: 100 });
  repo.record.rules = [{ type: 'required_signatures', branch: 'main' }];
  const askToPress = () => {
    const [pull] = repo.botPulls;
    pull.press('selftest', pull.check('selftest').actions[0]);
    return new Promise(() => {});
  };

  const lines = Object.values(await selftest(story, { env: { AGENT_PUBLIC_URL: app.url }, askToPress }));
  await app.settled();

  const { passed, checks } = JSON.parse(reportJson({ lines, isInterrupted: false }, []));
  expect(checks.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect([passed, leftIn(repo), model.requests]).toEqual([true, [], []]);
  const [pull] = repo.botPulls;
  expect(pull.threads).toMatchObject([{ isResolved: true, replies: [expect.any(String)] }]);
  expect(Object.keys(pull.conclusions).sort()).toEqual([
    'selftest',
    'selftest-rerun-received',
    'selftest-retry-received',
  ]);
  expect(pull.commits.map((sha) => repo.record.signed.has(sha))).toEqual([true, true, true]);
  expect(repo.botComments).toHaveLength(1);
});

test('with no terminal and no --yes: refused before any request', async () => {
  const story = await startWorld();

  const { code, stderr } = await command(story, [story.repo.record.fullName]);

  expect([code, stderr]).toEqual([2, expect.stringContaining('add --yes')]);
  expect(story.github.requests.filter(({ path }) => path.endsWith('/installation'))).toEqual([]);
});

test('a rule refuses the push and webhooks are refused: each says what to change, with no secret', async () => {
  const story = await startWorld();
  const { repo, world } = story;
  const channel = 'https://smee.example/a-private-channel';
  const secrets = [world.github.hooks.secret, channel, 'proxy-password'];
  repo.record.rules = [{ type: 'creation' }];
  repo.record.refusePushes(`GH013: Cannot create ref. ${secrets[0]} ${channel} http://me:proxy-password@proxy`);
  using _secret = meanwhile(world.github.hooks, { secret: 'another secret' });
  const env = { WEBHOOK_PROXY_URL: channel };

  const { code, stdout, stderr } = await command(story, [` ${repo.record.web.toUpperCase()}.git `, '--yes'], env);

  expect(stdout).toMatch(/✗ Webhook address .*\n +→ Set the webhook URL/);
  expect(stdout).toMatch(/✗ Branch rules .*Set `branch_prefix`/);
  expect(stdout).toMatch(/✗ Push .*> remote: GH013: Cannot create ref.*→ Let the App bypass/s);
  expect(stdout).toMatch(/✗ Webhooks .*401.*\n +→ Enter the server's WEBHOOK_SECRET/);
  expect(stdout).toMatch(/– Second push, Signing, Pull request, Review, Check run: "Push" has to pass first/);
  expect([code, leftIn(repo)]).toEqual([1, []]);
  const all = [...secrets, 'a-private-channel', ...world.secrets.map(([, secret]) => secret)];
  expect(all.filter((secret) => (stdout + stderr).includes(secret))).toEqual([]);
});

test('smee takes the webhooks but no server listens, and the branch cannot be deleted: both are named', async () => {
  const story = await startWorld();
  const { repo, world } = story;
  const smee = await listen((_, response) => response.end());
  await using _smee = { [Symbol.asyncDispose]: smee.close };
  const channel = `${smee.url}/channel`;
  using _target = meanwhile(world.github.hooks, { target: channel });
  Object.assign(repo.record, { protections: { main: null }, signsCommits: false });
  repo.injectFault(({ route }) => route.startsWith('DELETE') && refusal(422, 'Cannot delete this branch'));

  const lines = await selftest(story, { env: { WEBHOOK_PROXY_URL: channel }, waitMs: 300 });

  expect([subjects(lines, 'problem'), subjects(lines, 'warning')]).toEqual([
    ['Server', 'Clean-up'],
    ['Branch rules', 'Signing'],
  ]);
  expect(lines.Push.finding).toContain('with git');
  expect(lines.Server.cure).toContain('WEBHOOK_PROXY_URL');
  expect(lines['Clean-up'].finding).toBe('Left behind: the branch `agent/issue-1`.');
  expect(leftIn(repo)).toEqual(['refs/heads/agent/issue-1']);
});

test('a response is lost, and then the operator interrupts: everything is cleaned up', async () => {
  const story = await startWorld();
  const stopping = new AbortController();
  story.repo.record.rules = [{ type: 'merge_queue', branch: 'main' }];
  story.repo.injectFault(losesReply(/^POST .*\/issues$/));
  const onCheck = (subject) => subject === 'Push' && stopping.abort();

  const lines = await selftest(story, { signal: stopping.signal, onCheck });

  expect(lines['Merge rules']).toMatchObject({ status: 'skipped', finding: expect.stringContaining('merge queue') });
  expect(lines['Pull request']).toMatchObject({ status: 'skipped', finding: 'The self-test was interrupted.' });
  expect(lines['Clean-up'].finding).toBe('Closed or deleted the branch `agent/issue-1` and issue #1.');
  expect(leftIn(story.repo)).toEqual([]);
});

test('the server cannot be reached, and a ruleset misnames a check: each is reported', async () => {
  const story = await startWorld();
  const { hooks } = story.world.github;
  story.repo.record.refusePushes('No');
  story.repo.record.rules = [
    {
      type: 'required_status_checks',
      parameters: { required_status_checks: [{ context: 'agent/tests' }], strict_required_status_checks_policy: false },
    },
  ];
  using _lost = meanwhile(hooks, { transport: (message) => hooks.deliver(message, { isLost: true }) });

  const lines = await selftest(story);

  expect(lines.Webhooks).toMatchObject({ status: 'problem', cure: expect.stringContaining('Start `redgreen serve`') });
  expect(lines['Merge rules']).toMatchObject({ status: 'warning', finding: expect.stringContaining('agent/tests') });
  expect([lines.Server.status, leftIn(story.repo)]).toEqual(['skipped', []]);
});

test.each([
  [
    'Permission checks',
    /not accepted write/,
    ({ installation }) => (installation.permissions = { ...PERMISSIONS, checks: 'read' }),
  ],
  ['Installation', /not installed/, (record) => (record.installation = undefined)],
  ['Installation', /is now .*\/precious/, (record) => record.rename(record.owner, 'precious')],
  ['Fetch', /no commit on `main`/, (record) => record.setRef(record.owner, 'refs/heads/main')],
])('%s fails (%s): nothing is written', async (subject, finding, change) => {
  const story = await startWorld();
  const { record } = story.repo;
  const target = { owner: record.owner.login, repo: record.name };
  change(record);

  const lines = await selftest(story, { target });

  expect([subjects(lines, 'problem'), lines[subject].finding]).toEqual([[subject], expect.stringMatching(finding)]);
  expect([record.issues, story.repo.botPushes]).toEqual([[], []]);
});

test('the repository is read as people type it', () => {
  const read = (text) => parseTarget(text, 'https://github.com');
  const accepted = [
    ' acme / my.app ',
    'acme/my.app.git',
    'acme/my.app/',
    'github.com/acme/my.app',
    'https://www.GitHub.com/acme/my.app/tree/main?tab=readme',
    'https://me:token@github.com/acme/my.app.git',
    'git@github.com:acme/my.app.git',
    'ssh://git@github.com:22/acme/my.app',
  ];
  for (const text of accepted) expect(read(text)).toEqual({ owner: 'acme', repo: 'my.app' });
  for (const text of ['', 'acme', 'acme/..', 'acme/one/two', 'acme/one acme/two', 'https://github.com/acme'])
    expect(() => read(text)).toThrow('OWNER/REPO');
  expect(() => read('https://gitlab.com/acme/my.app')).toThrow('not on github.com');
});
