import { pino } from 'pino';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { GitHubApp } from '../../src/hosts/github/api/app.ts';
import { checkRulesets } from '../../src/hosts/github/commands/doctor.ts';
import { mustSign, rulesFor } from '../../src/hosts/github/publish/rules.ts';
import { shell } from '../support/fixtures/ecosystems.ts';
import { APP, refusal } from '../support/github/basics.ts';
import { clientsFor } from '../support/github/clients.ts';
import { losesReply } from '../support/github/faults.ts';
import { queueForMerge } from '../support/github/pulls.ts';
import { finding, findings, meanwhile } from '../support/model/steps.ts';
import { startSmee } from '../support/smee.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER, OUTSIDER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import {
  askBack,
  HAND_FIX,
  pause,
  QUESTION,
  solve,
  startPreparedWorld,
  TOTAL,
  waitForComment,
  waitForWebhooks,
} from '../support/story/quick.ts';

const pattern = (type, operator, text) => ({ type, parameters: { operator, pattern: text } });

const all = (state) => ({ tester: state, reviewer: state, security: state });

test('rules demand a branch prefix and a form of message: named before any model spend, until complied with', async () => {
  const { repo, model, app } = await startPreparedWorld();
  model.on('triage', askBack);
  repo.record.rules = [
    pattern('branch_name_pattern', 'starts_with', 'bots/'),
    pattern('commit_message_pattern', 'regex', '^(feat|fix): '),
  ];
  const configure = (text) => repo.push('main', { '.github/agent.yml': `test: sh check.sh\n${text}` }, 'Comply');

  const issue = repo.askForFix();
  await app.settled();
  expect(issue.botText).toMatch(/must start with `bots\/`.*must match `\^\(feat\|fix\): `.*`commit_template`/);

  configure('branch_prefix: robots/\ncommit_template: "{type}: {title}"\n');
  expect(await answerTo(issue, '/agent retry', app)).toContain('`robots/issue-1` is refused');
  expect(model.tasks).toEqual([]);

  // The App may have been given a bypass, so a rule that has been named is not held against it again.
  expect(await answerTo(issue, '/agent retry', app)).toContain(QUESTION);
});

test('rules demand signed commits and the server signs none: a clear stop, never an unsigned push', async () => {
  const { repo, model, app } = await startPreparedWorld();
  Object.assign(repo.record, { rules: [{ type: 'required_signatures' }], signsCommits: false });
  solve(model);

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botText).toMatch(/GitHub did not sign this one.*enable web commit signing/);
  expect(repo.botPushes).toEqual([]);
});

const SIGNED = {
  requiresSignatures: true,
  requiresLinearHistory: false,
  requiredApprovingReviewCount: 0,
  viewerCanPush: true,
};

const NO_RULESETS = [403, 'Upgrade to GitHub Pro or make this repository public to enable this feature.'];

test('what each kind of rule means for signing, and what doctor says of it', async () => {
  const { repo } = await startPreparedWorld();
  const { octokit: api, at: ref } = clientsFor(repo);
  const { api: apiUrl, auth, url } = repo.server;
  let refused = null;
  repo.injectFault(({ route }) => refused && route.includes('/rules/') && refusal(...refused));

  for (const [setUp, isSigned, diagnosis] of [
    [{}, false, /^ok: None that the App can read/],
    [{ main: SIGNED }, true, /^warning: .*may not do.*enable web commit signing/],
    [{ main: SIGNED, webUrl: 'https://octocorp.ghe.com' }, true, /^ok: .*GitHub will sign/],
    [{ main: null }, null, /^warning: .*the classic protection for `main`/],
    [{ answer: NO_RULESETS }, false, /^ok/],
    [{ answer: [404, 'Not Found'] }, null, /^warning: .*the rulesets for `main`/],
    [{ answer: [403, 'Resource not accessible by integration'] }, 403, /^problem: .*be read.*App's permissions/],
  ]) {
    const { answer, webUrl = url, ...protections } = setUp;
    [refused, repo.record.protections] = [answer, protections];
    const app = new GitHubApp(
      { id: APP.id, privateKey: auth.privateKey },
      { apiUrl, webUrl },
      pino({ level: 'silent' }),
    );

    const signing = await rulesFor({ api, ref }, 'main').then(mustSign, (error) => error.status);
    const { status, finding, cure } = await checkRulesets(app, { api, ref }, settingsSchema.parse({}), 'main');

    expect([signing, `${status}: ${finding} ${cure}`]).toEqual([isSigned, expect.stringMatching(diagnosis)]);
  }
});

test("doctor's report is refused: the checks are not run again for it", async () => {
  const { repo, app } = await startPreparedWorld();
  const notAllowed = refusal(403, 'The organization has an IP allow list enabled.');
  repo.injectFault(({ route }) => /^POST .*\/comments$/.test(route) && notAllowed);

  repo.openIssue().comment('/agent doctor');
  await app.settled();

  expect([app.log.includes("refused doctor's report"), app.log.includes('tried again')]).toEqual([true, false]);
});

test('under hidden protection, a commit is signed if the server signs', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  repo.record.protections = { main: null };

  const pull = await fixedIssue(github, model, app);

  expect(repo.record.signed.has(pull.head)).toBe(true);
});

test('a push is rejected by a passing fault, then by protection that could not be read: tried again, signed', async () => {
  const { github, repo, model, app } = await startPreparedWorld();
  repo.record.refusePushes('Unable to determine if workflow can be created or updated due to timeout');
  github.server.afterwards.push(({ repo: target, path }) => {
    if (target === repo.record && path.endsWith('/git-receive-pack'))
      repo.record.refusePushes('GH006: Commits must have verified signatures.');
  });
  solve(model);

  const issue = repo.askForFix();
  await app.until('a pull request', () => repo.botPulls.length);
  await app.settled();

  expect([repo.record.signed.has(issue.pull.head), issue.pull.conclusions]).toEqual([true, ALL_GREEN]);
});

test('drafts are refused with 422: an ordinary pull request, plainly marked', async () => {
  const { repo, model, app } = await startPreparedWorld();
  repo.record.allowsDrafts = false;
  model.on('code', shell.fix);

  const issue = repo.askForFix();
  await app.settled();

  const { isDraft, title, conclusions } = issue.pull;
  expect([isDraft, title, conclusions.tester]).toEqual([false, '[unproven] Count every number', 'action_required']);
});

test("a person's open pull request already says Fixes #1: link to it and stop, unless told to go on", async () => {
  const { repo, model, app } = await startPreparedWorld();
  model.on('triage', askBack);
  const issue = repo.openIssue();
  const competing = repo.openPull({ files: HAND_FIX, body: `Fixes #${issue.number}` });

  issue.label();
  await app.settled();
  expect(issue.botText).toContain(`#${competing.number} is already open`);
  expect(model.tasks).toEqual([]);

  expect(await answerTo(issue, '/agent retry', app)).toContain(QUESTION);
});

test("a person's pull request appears mid-run: nothing is pushed until told to, and no work is repeated", async () => {
  const { repo, model, app } = await startPreparedWorld();
  solve(
    model,
    meanwhile(() => repo.openPull({ files: HAND_FIX, body: 'Closes #1' })),
  );

  const issue = repo.askForFix();
  await app.settled();
  expect(issue.botText).toContain('#2 is already open');
  expect(repo.botPushes).toEqual([]);

  await answerTo(issue, '/agent retry', app);
  expect([repo.botPulls.length, model.timesAsked('code')]).toEqual([1, 1]);
});

test('the default branch is trunk, and a stale main exists; the repository wants fix(scope): and a sign-off', async () => {
  const { github, repo, model, app } = await startPreparedWorld({
    defaultBranch: 'trunk',
    config: 'commit_template: "{type}({scope}): {lower_title}\\n\\nSigned-off-by: {author}"\n',
    files: { '.github/PULL_REQUEST_TEMPLATE.md': '## Summary\r\n\r\n## Checklist\r\n- [ ] I ran it\r\n' },
  });
  repo.push('main', { 'OLD.md': 'Stale.\n' }, 'Go stale');

  const pull = await fixedIssue(github, model, app);

  const { parents, message } = repo.git.commit(pull.head);
  expect([pull.base, parents]).toEqual(['trunk', [repo.record.tip('trunk')]]);
  expect(message).toMatch(/^fix\(total\): count every number\n\nSigned-off-by: redgreen\[bot\] <\d+\+redgreen\[bot\]@/);
  expect(pull.body).toMatch(/^## Summary\n\nFixes #1\n.*\n## Checklist\n- \[ \] I ran it$/s);
  expect(pull.record.assignees.map(({ login }) => login)).toEqual([MAINTAINER]);
});

test('other_pull_requests: review checks a writer at once; Retry and Re-run get new runs, and repeat no annotation', async () => {
  const { repo, model, app } = await startPreparedWorld({ config: 'other_pull_requests: review\n' });
  const [old, fresh] = [2, 3].map((line) => finding({ path: TOTAL, line }));
  model.on('reviewer', findings(old)).on('reviewer', findings(old, fresh)).on('reviewer', findings());
  const pull = repo.openPull({ files: HAND_FIX });
  await app.settled();
  expect(pull.conclusions).toEqual({ ...ALL_GREEN, reviewer: 'failure' });

  const lose = losesReply(/^PATCH .*check-runs/);
  let shownMeanwhile: unknown;
  repo.injectFault((request, proceed) => {
    if (model.timesAsked('reviewer') < 2) return undefined;
    shownMeanwhile ??= pull.conclusions;
    return request.route.endsWith(`/${pull.check('reviewer').id}`) && lose(request, proceed);
  });
  pull.press('reviewer', pull.check('reviewer').actions[0]);
  await app.settled();
  expect(shownMeanwhile).toEqual(all('in_progress'));
  expect([lose.hits, pull.check('reviewer').annotations.map(({ start_line }) => start_line)]).toEqual([1, [2, 3]]);

  pull.press('reviewer', undefined, OUTSIDER);
  await app.settled();
  pull.press('reviewer');
  await app.settled();
  expect([model.timesAsked('reviewer'), pull.conclusions, repo.record.checks.length]).toEqual([3, ALL_GREEN, 9]);
  expect(pull.botComments).toEqual([]);
});

test("an outsider's pull request waits for a maintainer", async () => {
  const { repo, model, app } = await startPreparedWorld({ config: 'other_pull_requests: review\n' });

  const pull = repo.openPull({ by: OUTSIDER, files: HAND_FIX });
  await app.settled();

  expect(pull.conclusions).toEqual(all('action_required'));
  expect(model.tasks).toEqual([]);
});

test('a skipped pull request holds up no merge queue', async () => {
  const { repo, model, app } = await startPreparedWorld({ config: 'other_pull_requests: skipped\n' });
  const pull = repo.openPull({ files: HAND_FIX });

  const sha = repo.act(MAINTAINER, queueForMerge, pull.record);
  await app.settled();

  expect(pull.conclusions).toEqual(all('skipped'));
  const queued = repo.record.checks.filter((run) => run.sha === sha);
  expect(queued.map(({ conclusion }) => conclusion)).toEqual(Array(3).fill('skipped'));
  expect(model.tasks).toEqual([]);
});

test('checks conclude when their commit is overtaken, their request is dropped, or their task is stopped', async () => {
  const { repo, model, app } = await startPreparedWorld({ config: 'other_pull_requests: review\n' });
  const thinking = pause(app);
  model.on('reviewer', thinking, findings());
  const pull = repo.openPull({ files: HAND_FIX });
  await thinking.reached();
  expect(pull.conclusions).toEqual(all('in_progress'));

  for (const name of ['ONE.md', 'TWO.md']) pull.push({ [name]: 'By hand.\n' }, `Add ${name}`);
  await waitForWebhooks(app, pull);
  expect(pull.conclusions).toEqual(all('queued'));
  await answerTo(pull, '/agent stop', app);

  expect(repo.record.checks.map(({ status }) => status)).toEqual(Array(9).fill('completed'));
  expect([pull.conclusions, model.tasks.length]).toEqual([all('cancelled'), 1]);
});

test("through smee, a webhook is relayed, one that nobody hears is read from GitHub's log, and a forged one is refused", async () => {
  await using smee = await startSmee();
  const { github, repo, model, app } = await startPreparedWorld({ env: { WEBHOOK_PROXY_URL: smee.url }, serve: false });
  model.on('triage', askBack);
  github.hooks.target = smee.url;
  // smee alters this body, so a redelivery would not help.
  const unheard = repo.openIssue({ body: 'One\u2028two' });
  unheard.label();
  await github.hooks.drained();

  await app.start();
  await app.until('the channel to be read', () => smee.listeners.size);
  const [relayed, forged] = [repo.askForFix(), repo.openIssue()];
  await github.hooks.post(github.hooks.capture(() => forged.label())[0], 'another secret');

  await app.until('a refusal', () => app.log.includes('signature does not match'));
  for (const issue of [unheard, relayed]) await waitForComment(app, issue, QUESTION);
  await app.settled();
  expect([model.tasks.length, forged.botComments]).toEqual([2, []]);
});
