import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fix } from '../../src/cli/fix.ts';
import { readAttached, readImages, readIssueText } from '../../src/cli/input.ts';
import { MAX_IMAGE_BYTES } from '../../src/core/task/attachment.ts';
import { TerminalHost } from '../../src/hosts/terminal/host.ts';
import { UsageError } from '../../src/lib/usage-error.ts';
import { png } from '../support/fixtures/images.ts';
import { neverAborted } from '../support/sandbox.ts';
import { run, writeFiles } from '../support/shell.ts';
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

const folder = scratchFolder();

function file(name, content, size = content.length) {
  writeFileSync(join(folder, name), content);
  truncateSync(join(folder, name), size);
  return join(folder, name);
}

test('the terminal host returns the files of --image, and no other that a text names', async () => {
  const [given, named] = [file('given.txt', png()), file('named.png', png())];
  const host = new TerminalHost(null, null, await readImages([given, given]), () => {});

  expect((await host.attachment(given)).output).toEqual({ bytes: png() });
  expect((await host.attachment(named)).output).toEqual({ unread: { cause: 'offline' } });
});

test.each([
  [/none.png cannot be read/, () => [join(folder, 'none.png')]],
  [/cannot be read/, () => [folder]],
  [/text.png: It is not a PNG/, () => [file('text.png', 'Text.')]],
  [/large.png: It is larger than 10 MB/, () => [file('large.png', png(), MAX_IMAGE_BYTES + 1)]],
  [/at most 8 times/, () => [...'123456789']],
])('a bad --image is refused: %s', async (message, paths) => {
  await expect(readImages(paths())).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(message),
  });
});

test('--attach takes a text file, and refuses what the task could not read', async () => {
  const log = file('run.log', 'Error: no total');
  expect([...(await readAttached([log, log])).keys()]).toEqual([log]);
  await expect(readAttached([file('shot.log', png())])).rejects.toThrow(/--attach .*shot.log: It is not a text file/);
});
