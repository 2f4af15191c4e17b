import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIssueText } from '../../src/cli/issue-text.ts';
import { run } from '../support/shell.ts';
import { scratchFolder } from '../workspace/repository.ts';

const dir = scratchFolder();

test('a file that PowerShell wrote is read', async () => {
  const file = join(dir, 'issue.txt');
  writeFileSync(file, '\ufeffThe total is short\r\n\r\nBy one.\r\n', 'utf16le');
  expect(await readIssueText('fix', undefined, file)).toEqual({ title: 'The total is short', body: 'By one.' });
});

test.each(['[Bug]: NaN\n\nBy one.<!-- a -->', '<!--\nA form\n-->\n[Bug]: NaN is it\nBy one.'])(
  'the title of %j is plain text',
  async (text) => {
    expect(await readIssueText('fix', text, undefined)).toEqual({
      title: expect.stringContaining('[Bug]: NaN'),
      body: 'By one.',
    });
  },
);

test('a pipe is read only as far as the limit', async () => {
  await run(['mkfifo', 'pipe'], { cwd: dir });
  const writing = run(['sh', '-c', 'yes | head -c 5000000 > pipe'], { cwd: dir });
  await expect(readIssueText('fix', undefined, join(dir, 'pipe'))).rejects.toThrow('longer than 100 KB');
  expect((await writing).code).not.toBe(0);
});

test('a folder is refused', async () => {
  await expect(readIssueText('fix', undefined, dir)).rejects.toThrow('cannot be read');
});
