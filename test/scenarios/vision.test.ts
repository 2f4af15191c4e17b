import { png, uploadAt } from '../support/fixtures/images.ts';
import { meanwhile, submit } from '../support/model/steps.ts';
import { askBack, inDatabase, startQuickWorld } from '../support/story/quick.ts';

test('the screenshots of the frozen text are described, private ones too, and the rest is named', async () => {
  const { repo, model, app } = await startQuickWorld();
  const { uploads, url, requests } = repo.server;
  const images = [png(1, 1), png(2, 2), png(3, 3), png(4, 4), png(5, 5)];
  const open = uploads.add(images[0]);
  const [inBody, inComment, inGuidance, editedIn] = images
    .slice(1)
    .map((bytes) => uploads.add(bytes, { isPrivate: true }));
  const [gone, log] = [uploadAt(url, 1), `${url}/user-attachments/files/7/run.log`];
  const issue = repo.openIssue({ body: `![](${open}) <img src="${inBody}"> ![](${gone}) [run.log](${log})` });
  issue.comment(inComment);
  const edit = meanwhile(() => issue.edit({ body: `![](${editedIn}) ${issue.body}` }));
  model.on('vision', edit, submit({ summary: 'A terminal: total: 0.' })).on('triage', askBack);

  issue.label();
  await app.settled();
  expect(model.prompts('triage')[0]).toMatch(/total: 0.*<unread_attachments>.*run\.log/s);
  expect(issue.botComments[0]).toContain(`- \`${gone}\`: GitHub does not have it`);
  expect(issue.botComments[0]).toContain(`- \`${log}\`: Only images are read.`);

  issue.comment(`/agent retry See ![](${inGuidance})`);
  await app.settled();
  const sent = images.map((bytes) =>
    model.requests.filter(({ body }) => JSON.stringify(body).includes(bytes.toString('base64'))),
  );
  expect(sent.map(({ length }) => length)).toEqual([1, 1, 1, 1, 0]);
  expect(uploads.credentials.filter(Boolean)).toEqual([]);
  expect(requests.filter(({ path }) => path.includes(editedIn.slice(-36)))).toEqual([]);
  const stored = await inDatabase(app, ({ tasks }) => tasks.get(model.tasks[0]));
  expect(JSON.stringify(stored)).not.toContain(images[0].toString('base64'));
});
