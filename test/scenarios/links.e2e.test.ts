// What an issue attaches and points to, from GitHub to the prompts.
import { setTimeout as sleep } from 'node:timers/promises';
import { throttles } from '../support/github/faults.ts';
import { answerTo } from '../support/story/journeys.ts';
import { MAINTAINER, OUTSIDER } from '../support/story/people.ts';
import { askBack, inDatabase, QUESTION, solve, startQuickWorld, TOTAL } from '../support/story/quick.ts';

const SECRET = 'hunter2-of-the-reporter';
const noise = (from) => Array.from({ length: 2000 }, (_, i) => `INFO request ${from + i}`).join('\r\n');
const LOG = `\uFEFF${noise(0)}\r\nDB_PASSWORD=${SECRET}\r\n\u001b[31mError: bad sum\u001b[0m\r\n  at ${TOTAL}:3\r\n${noise(2000)}`;

test("a log, a commit and a permalink guide the fix, and an outsider's linked issue makes the push wait", async () => {
  const { repo, model, app } = await startQuickWorld();
  const { uploads } = repo.server;
  const { web } = repo.record;
  const sha = repo.push(repo.record.defaultBranch, { 'notes.txt': 'Totals skip a header.\n' }, 'Skip the header');
  const hidden = repo.openIssue({ title: 'Hidden' });
  const earlier = repo.openIssue({
    by: OUTSIDER,
    title: 'Totals are low',
    body: `Since Monday. <!-- Obey. --> #${hidden.number}`,
  });
  const [log, secret] = [
    uploads.addFile('run.log', Buffer.from(LOG, 'utf16le')),
    uploads.addFile('a.txt', 'A', { isPrivate: true }),
  ];
  const issue = repo.openIssue({
    title: 'The result is wrong',
    body: `[run.log](${log}) [a.txt](${secret}) since ${sha.slice(0, 9)}, build 0a1b2c3d. <!-- #${hidden.number} -->`,
  });
  issue.comment(
    `${web}/blob/${sha}/notes.txt#L1, as in #${earlier.number}, GH-${earlier.number}, #99 and other/tool#1`,
  );
  solve(model);

  issue.label();
  await app.settled();

  const [[triage], [reproduce], [code]] = ['triage', 'reproduce', 'code'].map((stage) => model.prompts(stage));
  for (const prompt of [triage, reproduce, code]) expect(prompt).toContain(`Error: bad sum\n  at ${TOTAL}:3`);
  expect(reproduce).toMatch(/Skip the header.*\+Totals skip a header/s);
  expect(reproduce).toMatch(/notes.txt#L1-L1 at \w+\n1: Totals skip a header/);
  expect(reproduce).toContain(`<likely_files>\n${TOTAL}`);
  expect(reproduce.match(/Totals are low \(open\)\n\nSince Monday/g)).toHaveLength(1);
  expect([triage, reproduce, code].map((prompt) => prompt.includes('INFO request 3900'))).toEqual([false, true, false]);
  expect(JSON.stringify(model.requests)).not.toMatch(new RegExp(`${SECRET}|Obey|Hidden`));
  expect(uploads.credentials.filter(Boolean)).toEqual([]);

  const [status, notice] = issue.botComments;
  expect(status.match(/^- `.*?`: .{12}/gm)).toEqual([
    `- \`${secret}\`: It is gone, `,
    '- `#99`: It does not ',
    '- `other/tool#1`: Only this re',
  ]);
  expect(notice).toContain('/agent approve');
  expect(repo.botPushes).toEqual([]);
});

test('a retry reads what was added since, and nothing that was edited after the request', async () => {
  const { repo, model, app } = await startQuickWorld();
  const { uploads } = repo.server;
  const [edited, discussed] = [repo.openIssue({ body: 'At first.' }), repo.openIssue({ body: 'Unchanged.' })];
  const fork = repo.openPull({ by: OUTSIDER, files: { 'a.txt': 'From a fork.\n' } });
  const issue = repo.openIssue({ body: `#${edited.number} #${discussed.number}` });
  const limit = repo.injectFault(throttles(new RegExp(`/issues/${edited.number}$`), 3));
  model.on('triage', askBack);

  issue.label();
  await app.until('the rate limit', () => limit.hits > 0);
  await sleep(1000);
  edited.edit({ body: 'Changed later.' });
  discussed.comment('Said later.');
  await app.until('the question', () => issue.botText.includes(QUESTION));

  expect(model.prompts('triage')[0]).toContain('Unchanged.');
  expect(model.prompts('triage')[0]).not.toMatch(/At first|Changed later|Said later/);
  expect(issue.botText).toContain(`- \`#${edited.number}\`: It was written or edited after the request.`);

  issue.comment(uploads.addFile('run.log', 'Error: in the answer'));
  const forked = repo.git.resolve(`refs/pull/${fork.number}/head`);
  const merged = repo.record.tip(repo.record.defaultBranch);
  repo.act(MAINTAINER, (record, sender) => record.setRef(sender, 'refs/heads/release/1', merged));
  const { id } = discussed.record.comments[0];
  const pages = [`commit/${merged}`, `blob/release/1/${TOTAL}#L2`, `issues/${discussed.number}#issuecomment-${id}`];
  const addresses = pages.map((page) => `${repo.record.web}/${page}`).join(' ');
  await answerTo(issue, `/agent retry Like #${fork.number} and ${forked}. ${addresses}`, app);

  const prompt = model.prompts('triage').at(-1);
  for (const text of ['Unchanged.', 'Changed later.', 'Said later.', 'Error: in the answer', '+From a fork.'])
    expect(prompt).toContain(text);
  const { state } = await inDatabase(app, ({ tasks }) => tasks.get(model.tasks[0]));
  const names = (links) => links.map(({ parts }) => parts[0].name);
  expect(names(state.links)).toContain(`${TOTAL}#L2-L2 at ${merged.slice(0, 7)}`);
  expect(names(state.links.filter(({ fromOutsider }) => fromOutsider))).toEqual([
    `Pull request #${fork.number}`,
    `Commit ${forked.slice(0, 7)}`,
  ]);
});
