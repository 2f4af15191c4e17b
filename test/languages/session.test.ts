import { Session } from '../../src/languages/session.ts';
import { neverAborted, useSandbox } from '../support/sandbox.ts';
import { checkOut } from './repository.ts';

const sandboxes = useSandbox();

test('tests are not told to leave out colours, and their output is read without them', async () => {
  const test = String.raw`printf "\033[31m$(printenv NO_COLOR || echo red)\033[0m"`;
  const { sandbox, project } = await checkOut(sandboxes, {}, { test });
  expect((await project.runTests(sandbox)).output).toBe('red');
});

test('a scratch folder holds its files exactly, whatever a shell would make of their text', async () => {
  const text = `-n '$(exit 1)' "%s" \\n größe\r\n`.repeat(10_000);
  const session = new Session(await sandboxes.open(neverAborted), { timeoutMs: 60_000, programFolders: [] });
  expect(await session.withScratchFolder((folder) => session.read(`${folder}/a b`), { 'a b': text })).toBe(text);
});
