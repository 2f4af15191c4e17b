import { join } from 'node:path';
import { fix } from '../../src/cli/fix.ts';
import { UsageError } from '../../src/lib/usage-error.ts';
import { neverAborted } from '../support/sandbox.ts';
import { writeFiles } from '../support/shell.ts';
import { scratchFolder } from '../workspace/repository.ts';

const dir = scratchFolder();
writeFiles(dir, { 'huge.md': 'x'.repeat(300_000), 'blank.md': '\ufeff\r\n<!-- Describe the bug. -->\r\n' });

test.each([
  ['no text', undefined, undefined, 'Say what is wrong'],
  ['a file with nothing to see', undefined, 'blank.md', 'Say what is wrong'],
  ['text and a file', 'It breaks', 'blank.md', 'not both'],
  ['a missing file', undefined, 'missing.md', 'cannot be read'],
  ['a folder', undefined, '.', 'cannot be read'],
  ['a huge file', undefined, 'huge.md', 'longer than 100 KB'],
  ['a huge text', 'é'.repeat(50_001), undefined, 'longer than 100 KB'],
])('%s is a usage error', async (_, text, file, words) => {
  const fixing = fix(text, { repo: dir, issueFile: file && join(dir, file) }, neverAborted);

  await expect(fixing).rejects.toThrow(UsageError);
  await expect(fixing).rejects.toThrow(words);
});
