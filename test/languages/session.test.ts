import { useSandbox } from '../support/sandbox.ts';
import { checkOut } from './repository.ts';

const sandboxes = useSandbox();

test('tests are not told to leave out colours, and their output is read without them', async () => {
  const test = String.raw`printf "\033[31m$(printenv NO_COLOR || echo red)\033[0m"`;
  const { sandbox, project } = await checkOut(sandboxes, {}, { test });
  expect((await project.runTests(sandbox)).output).toBe('red');
});
