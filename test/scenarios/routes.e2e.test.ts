import { BUGGY_SUM, IMPORT_SUM, NEW_TEST, nodeTests, SUM } from '../support/fixtures/calculator.ts';
import { png, uploadAt } from '../support/fixtures/images.ts';
import { finding, findings, meanwhile, submit, write } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { askBack, inDatabase, QUESTION, startQuickWorld } from '../support/story/quick.ts';
import { startWorld } from '../support/story/start-world.ts';

test.each([
  ['refactor', SUM, BUGGY_SUM.replaceAll('acc', 'total'), '3 passing, none broken'],
  ['tests', NEW_TEST, nodeTests(IMPORT_SUM, { zero: 'assert.equal(sum([0]), 0)' }), 'New tests:\n- `zero`'],
  ['docs', 'README.md', '# Calculator\n\nCall `sum`.\n', '3 passing, none broken'],
])('the %s route needs no failing test, and has its own rules and evidence', async (kind, path, text, evidence) => {
  const rules = ['fix', 'refactor', 'tests', 'docs'].map((each) => `## ${each}\nRule: ${each}\n`).join('');
  const { repo, model, app } = await startWorld({ files: { '.github/agent/rules.md': rules } });
  model.on('triage', submit({ kind })).on('code', write(path, text), submit({ files: [path] }));

  const issue = repo.askForFix();
  await app.settled();

  expect(model.timesAsked('reproduce')).toBe(0);
  expect(model.prompts('code')[0].match(/Rule: \w+/g)).toEqual([`Rule: ${kind}`]);
  expect(issue.pull).toMatchObject({ paths: [path], isDraft: false, conclusions: ALL_GREEN });
  expect(issue.pull.body).toContain(evidence);
});

test('a question is answered from the code, by label or by command, and nothing is pushed', async () => {
  const { repo, model, app } = await startWorld();
  model.on('triage', submit({ kind: 'question' })).on('answer', submit({ answer: `The loop is at ${SUM}:4.` }));

  const issue = repo.askForFix();
  await app.settled();

  expect(issue.botComments.at(-1)).toContain(`${SUM}:4`);
  expect(await answerTo(issue, '/agent ask Where is the loop?', app)).toContain(`${SUM}:4`);
  expect(model.stages).toEqual(['triage', 'answer', 'answer']);
  expect(model.prompts('answer')[1]).toContain('Where is the loop?');
  expect(repo.botPushes).toEqual([]);
});

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const draft = (path, text) =>
  submit({
    title: 'Add the guide',
    summary: 'A guide.',
    path,
    outline: { sections: [{ heading: 'Usage', blocks: [{ text }] }] },
  });

test('a document is guarded, judged by its text, revised, and checked again', async () => {
  const { repo, model, app } = await startQuickWorld();
  const [protectedOne, leaking] = [draft('.github/guide.docx', 'Hello.'), draft('guide.docx', `Use ${TOKEN}`)];
  model
    .on('triage', submit({ kind: 'document' }))
    .on('document', protectedOne, leaking, draft('guide.docx', 'It multiplies.'))
    .on('document', draft('guide.docx', 'It adds.'))
    .on('reviewer', findings(finding({ path: 'guide.docx', title: 'It does not multiply' })))
    .on('reviewer', findings());
  const issue = repo.askForFix({ title: 'Write a guide in Word' });
  await app.settled();

  const { pull } = issue;
  expect(model.resultOf(protectedOne)).toContain('These paths are protected');
  expect(model.resultOf(leaking)).toContain('Line 2 of the text of guide.docx holds what looks like a secret');
  expect(model.prompts('document')[1]).toMatch(/It does not multiply.*<your_last_outline>.*It multiplies/s);
  expect(model.prompts('security')[1]).toContain('+It adds.');
  expect([pull.paths, pull.isDraft]).toEqual([['guide.docx'], false]);
  expect(pull.body).toMatch(/The document opens again.*`guide.docx`: 1 heading, 3 words/s);
  expect(pull.conclusions).toEqual({ reviewer: 'success', tester: 'skipped', security: 'success' });

  model.on('document', draft('guide.xlsx', 'It adds numbers.'));
  pull.comment('/agent retry Make it a spreadsheet.');
  await app.settled();
  expect(model.prompts('document')[2]).toContain('guide.docx, as it now stands:\n## Usage\nIt adds.');
  expect([pull.paths, pull.commits.length]).toEqual([['guide.xlsx'], 2]);
  expect(pull.body).toContain('`guide.xlsx`: 1 sheet');

  pull.push({ 'guide.xlsx': 'No archive.' });
  pull.comment('/agent review');
  await app.settled();
  expect(pull.conclusions.tester).toBe('failure');
  expect(pull.checkText('tester')).toContain('guide.xlsx does not open');
});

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
  expect(issue.botComments[0]).toContain(`- \`${gone}\`: It does not exist on GitHub`);
  expect(issue.botComments[0]).toContain(`- \`${log}\`: It is gone, or the repository is private`);

  const timesAsked = (address) => requests.filter(({ path }) => path.includes(address.slice(-36))).length;
  expect(timesAsked(editedIn)).toBe(0);

  expect(await answerTo(issue, `/agent retry See ![](${inGuidance})`, app)).toContain(QUESTION);
  const sent = images.map((bytes) =>
    model.requests.filter(({ body }) => JSON.stringify(body).includes(bytes.toString('base64'))),
  );
  expect(sent.map(({ length }) => length)).toEqual([1, 1, 1, 1, 1]);
  expect(uploads.credentials.filter(Boolean)).toEqual([]);
  const stored = await inDatabase(app, ({ tasks }) => tasks.get(model.tasks[0]));
  expect(JSON.stringify(stored)).not.toContain(images[0].toString('base64'));
});
