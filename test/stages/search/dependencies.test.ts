import { dependencyTool } from '../../../src/stages/search/tools.ts';
import { checkOut, manifest } from '../../languages/repository.ts';
import { useSandbox } from '../../support/sandbox.ts';

const sandboxes = useSandbox();

test('installed packages are searched although git ignores them', async () => {
  const { sandbox, project, write } = await checkOut(sandboxes, {
    ...manifest({}),
    '.gitignore': 'node_modules',
    'own.js': '--pad(',
  });
  const tool = dependencyTool(sandbox, project.dependencyFolders);
  expect(await tool.run({ text: 'pad' })).toBe('No dependencies are installed.');

  await write({
    'node_modules/@a/b/i.js': '\n--pad(1)',
    'node_modules/c/i.js': '--pad(2)',
    'node_modules/c/i.js.map': '--pad(',
  });
  expect(await tool.run({ text: '--pad(' })).toBe('node_modules/@a/b/i.js:2:--pad(1)\nnode_modules/c/i.js:1:--pad(2)');
  expect(await tool.run({ text: 'pad', package: '@a/b' })).toBe('node_modules/@a/b/i.js:2:--pad(1)');
  expect(await tool.run({ text: 'pad', package: 'd' })).toBe('d is not installed.');
  expect(tool.parameters.safeParse({ text: 'pad', package: '../..' }).success).toBe(false);
});
