import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readImages } from '../../src/cli/images.ts';
import { MAX_IMAGE_BYTES } from '../../src/core/task/attachment.ts';
import { TerminalHost } from '../../src/hosts/terminal/host.ts';
import { png } from '../support/fixtures/images.ts';
import { scratchFolder } from '../workspace/repository.ts';

const folder = scratchFolder();

function file(name, content, size = content.length) {
  writeFileSync(join(folder, name), content);
  truncateSync(join(folder, name), size);
  return join(folder, name);
}

test('the terminal hands over the files of --image, and no other that a text names', async () => {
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
