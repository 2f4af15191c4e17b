import { pathProblem, tidyPath } from '../../../src/features/documents/stage.ts';

const TAKEN = ['README.md', 'docs/plan.docx', 'old.xlsx/data.csv'];

test.each(['a.docx', ' ./docs/Q3 résumé.XLSX\n', 'docs/plan.docx', 'console/deck.pptx'])('%j will do', (path) => {
  expect(pathProblem(tidyPath(path), TAKEN)).toBeNull();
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
