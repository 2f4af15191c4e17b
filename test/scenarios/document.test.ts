import { finding, findings, submit } from '../support/model/steps.ts';
import { startQuickWorld } from '../support/story/quick.ts';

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
  expect(model.resultOf(protectedOne)).toContain('Protected');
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
