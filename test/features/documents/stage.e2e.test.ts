import { renderOutline } from '../../../src/features/documents/office/office.ts';
import { outlineSchema } from '../../../src/features/documents/office/outline.ts';
import { normalisePath, pathProblem } from '../../../src/features/documents/stage.ts';
import { useBench } from '../../stages/bench.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { submit } from '../../support/model/steps.ts';

const begin = useBench(shell);
const outline = (...texts) => ({ sections: [{ heading: 'Plan', blocks: texts.map((text) => ({ text })) }] });
const draft = (path, text = 'New.') => submit({ summary: 'A plan.', path, outline: outline(text) });
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const LENGTHY = [...'abcd'].map((letter) => letter.repeat(1900));
let [plan, leaking, lengthy] = [];

beforeAll(async () => {
  const { mirror } = await begin();
  const stored = async (...texts) => {
    const { bytes } = await renderOutline('xlsx', outlineSchema.parse(outline(...texts)));
    return { mode: '100644', id: await mirror.trees.store(bytes) };
  };
  [plan, leaking, lengthy] = [await stored('Ship in May.'), await stored(TOKEN), await stored(...LENGTHY)];
});

test('a file that the request does not name is never replaced', async () => {
  const { model, run } = await begin({ kind: 'document', files: { 'plan.xlsx': plan } });
  model.on('document', draft('plan.xlsx'), draft('plan.xlsx', 'Newer.'), draft('plan.xlsx', 'Newest.'));
  expect((await run('document')).failure.summary).toContain('plan.xlsx exists');
});

test('a file that the request names is shown, and may be replaced', async () => {
  const { model, run } = await begin({
    kind: 'document',
    files: { 'plan.xlsx': plan },
    brief: { body: 'See Plan.xlsx.' },
  });
  model.on('document', draft('plan.xlsx'));
  expect((await run('document')).output.status).toBe('done');
  expect(model.prompts('document')[0]).toContain('| Ship in May. |');
});

test('a file that may be replaced is shown whole, however crowded the prompt', async () => {
  const long = 'A long story. '.repeat(2000);
  const task = await begin({
    kind: 'document',
    files: { 'plan.xlsx': lengthy },
    brief: { body: `See plan.xlsx. ${long}`, discussion: long },
    state: { guidance: [long] },
    variables: { AGENT_MODEL_WINDOW: '8000' },
  });
  task.model.on('document', draft('plan.xlsx'));
  expect((await task.run('document')).output.status).toBe('done');
  for (const text of LENGTHY) expect(task.model.prompts('document')[0]).toContain(text);
});

test('a conflict with the base shows both versions', async () => {
  const state = { parentKind: 'document', conflicts: ['plan.xlsx'] };
  const { model, run } = await begin({
    kind: 'update',
    files: { 'plan.xlsx': plan },
    head: { 'plan.xlsx': 'Torn.' },
    state,
  });
  model.on('document', draft('plan.xlsx'));
  expect((await run('document')).output.status).toBe('done');
  expect(model.prompts('document')[0]).toMatch(
    /now stands:\n\(Not shown: it is not a valid.*base branch has it:.*Ship in May/s,
  );
});

test.each([
  ['Only the one document may change, and not notes.md.', () => ({ 'a.xlsx': plan, 'notes.md': 'Hi.' })],
  ['Only the one document may change, and not b.xlsx.', () => ({ 'a.xlsx': plan, 'b.xlsx': plan })],
  ['a.xlsx does not open: it is not a valid zip archive.', () => ({ 'a.xlsx': 'Text.' })],
  ['The document is the same as before.', () => ({})],
])('the guard objects: %s', async (summary, files) => {
  const task = await (await begin({ kind: 'document' })).propose(files());
  expect((await task.run('guard')).failure.summary).toBe(summary);
});

test('the security gate reads a document that git is told is binary, and says which it could not read', async () => {
  const task = await begin({ kind: 'document', files: { '.gitattributes': '*.xlsx binary\n' } });
  await task.propose({ 'a.xlsx': leaking, 'b.xlsx': 'PK\0' });
  const { findings, unseen } = (await task.run('security')).output;
  expect([findings, unseen]).toMatchObject([[{ category: 'secret', path: 'a.xlsx' }], ['b.xlsx']]);
  expect(task.model.prompts('security')[0]).toContain('+## Sheet: Plan');
});

const TAKEN = ['README.md', 'docs/plan.docx', 'old.xlsx/data.csv'];

test.each(['a.docx', ' ./docs/Q3 résumé.XLSX\n', 'docs/plan.docx', 'console/deck.pptx'])('%j is accepted', (path) => {
  expect(pathProblem(normalisePath(path), TAKEN)).toBeNull();
});

test.each([
  ...['', 'a.docm', 'a.md', 'docs/.docx'].map((path) => [path, 'must be a name']),
  [`${'é'.repeat(100)}.docx`, 'longer than 200 bytes'],
  ...['a\\b.docx', 'a\n.docx', 'c:a.docx', 'a\u202E.docx'].map((path) => [path, 'cannot hold']),
  ...['/a.docx', '../a.docx', 'a//b.docx', '.GIT/a.docx', 'nul.docx', 'a./b.docx'].map((path) => [path, 'plain names']),
  ['docs/Plan.docx', 'clashes with docs/plan.docx'],
  ['README.md/a.docx', 'clashes with README.md'],
  ['old.xlsx', 'clashes with old.xlsx/data.csv'],
])('%j is refused', (path, reason) => {
  expect(pathProblem(path, TAKEN)).toContain(reason);
});
