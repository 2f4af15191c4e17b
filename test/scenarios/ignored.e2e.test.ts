import { refusal } from '../support/github/basics.ts';
import { commented } from '../support/github/issues.ts';
import { Browser } from '../support/http-browser.ts';
import { MAINTAINER, OTHER_BOT, OUTSIDER } from '../support/story/people.ts';
import { askBack, inDatabase, QUESTION, quickRepo, startPreparedWorld } from '../support/story/quick.ts';

const TOKEN = 'the-admin-token-of-this-story';
const PRIVATE = 'words of a comment';

test('each request that starts nothing is listed with its reason, and nothing else is', async () => {
  const env = { AGENT_ADMIN_TOKEN: TOKEN, AGENT_ALLOWED_OWNERS: 'acme' };
  const { github, repo, model, app } = await startPreparedWorld({ env, owner: 'acme' });
  const expected = [];
  const ignored = (reason, issue, sender = MAINTAINER) => {
    expected.push([issue.repo.record.fullName, issue.number, sender, reason]);
    return issue;
  };
  const issueUnder = (name, config, owner = 'acme') =>
    github.createRepo(quickRepo({ name, config, owner })).openIssue();
  const edit = (comment, body) => {
    const changes = { body: { from: comment.body } };
    repo.act(MAINTAINER, commented, Object.assign(comment, { body }), 'edited', { changes });
  };

  const ordinary = repo.openIssue({ labels: ['bug'] }).label('stale', OTHER_BOT);
  for (const by of [OUTSIDER, OTHER_BOT]) ordinary.comment('Me too, with `/agent fix`.', by);
  edit(ordinary.comment('A tpyo'), 'A typo');

  ignored('wrong-label', repo.openIssue({ labels: ['agent fix'] }));
  for (const request of ['/agent fix', '@redgreen']) {
    ignored('not-writer', repo.openIssue(), OUTSIDER).comment(`${request} ${PRIVATE}`, OUTSIDER);
    ignored('bot', repo.openIssue(), OTHER_BOT).comment(`${request} ${PRIVATE}`, OTHER_BOT);
    edit(ignored('edited', repo.openIssue()).comment('Hello'), `${request} ${PRIVATE}`);
  }
  ignored('bot', repo.openIssue(), OTHER_BOT).label('agent:fix', OTHER_BOT);
  const closed = ignored('closed', repo.openIssue());
  closed.close();
  closed.label();
  ignored('disabled', issueUnder('off', 'enabled: false\n')).label();
  ignored('not-listed', issueUnder('listed', 'allowed_users: [ada]\n')).label();
  ignored('low-role', issueUnder('strict', 'min_role: admin\n')).label();
  const invalid = ignored('invalid-settings', issueUnder('broken', 'enabled: perhaps\n')).label();
  ignored('owner', issueUnder('theirs', '', 'stranger')).label();
  const blocked = ignored('refused', issueUnder('blocked', ''));
  blocked.repo.injectFault(() => refusal(451, 'Repository access blocked'));
  blocked.label();
  await app.settled();
  expect(invalid.botText).toContain('enabled');

  const browser = new Browser(app.url);
  const control = (action) =>
    browser.send(`/api/${action}`, { method: 'POST', headers: { authorization: `Bearer ${TOKEN}` } });
  await browser.signInWithToken(TOKEN);
  await control('pause');
  await app.until('work to be on hold', () => app.log.includes('Tasks are on hold'));
  const queued = ignored('repeat', ignored('paused', repo.askForFix()));
  queued.comment('/agent fix');
  const pull = ignored('refused', ignored('paused', repo.openPull({ files: { 'a.txt': 'a' } })));
  pull.comment('/agent ask Why?');
  await app.until('the pause and the repeat to be listed', async () => {
    const { text } = await browser.open('/dashboard/ignored');
    return text.match(/<strong>(Paused|Already asked for)</g)?.length === 3;
  });
  repo.injectFault(({ route }) => (route.endsWith(`/pulls/${pull.number}`) ? refusal(410, 'Gone') : undefined));
  model.on('triage', askBack);
  await control('resume');
  await app.settled();
  expect(queued.botText).toContain(QUESTION);
  ignored('not-writer', queued, OUTSIDER).comment('One and two.', OUTSIDER);
  await app.settled();

  const events = await inDatabase(app, ({ ignored }) =>
    ignored.find({ repositoryIds: null }, { offset: 0, limit: 99 }),
  );
  const listed = events.map(({ repositoryName, number, sender, reason }) => [repositoryName, number, sender, reason]);
  expect(listed.sort()).toEqual(expected.sort());
  expect(JSON.stringify(events)).not.toContain(PRIVATE);
});
