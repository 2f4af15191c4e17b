import { settingsSchema } from '../../src/core/task/settings.ts';
import { useSandbox } from '../support/sandbox.ts';
import { checkOut, projectOf, treeOf } from './repository.ts';

const sandboxes = useSandbox();
const files = {
  'web/package.json': '{"scripts": {"test": "node --test"}}',
  'web/test/a.test.js': "require('node:test')('works', () => {});",
  'cli/check.sh': 'test -e installed && exit 3',
};
const settings = { projects: [{ path: './web/' }, { path: 'cli', setup: 'touch installed', test: 'sh check.sh' }] };

test('each folder is installed and tested by itself', async () => {
  const { sandbox, project } = await checkOut(sandboxes, files, settings);
  expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });
  expect(await project.runTests(sandbox)).toMatchObject({
    command: '(cd web && npm test) && (cd cli && sh check.sh)',
    exitCode: 3,
    tests: [
      { id: 'web/test/a.test.js > works', file: 'web/test/a.test.js', status: 'passed' },
      { id: 'cli/(all tests)', status: 'failed' },
    ],
  });
  expect(await project.runTests(sandbox, ['web/test/a.test.js'])).toMatchObject({
    exitCode: 0,
    tests: [{ name: 'works' }],
  });
});

test('changes are named from the root', async () => {
  const project = await projectOf(files, settings);
  const [before, after] = [
    files,
    { ...files, 'cli/check.sh': '', 'web/package.json': '{"dependencies": {"a": "1"}}' },
  ].map(treeOf);
  expect(await project.harnessChanges(before, after)).toEqual(['web/package.json: scripts.test', 'cli/check.sh']);
  expect(await project.dependencyChanges(before, after)).toMatchObject([{ path: 'web/package.json' }]);
  expect(await project.environmentKey(before)).not.toBe(await project.environmentKey(after));
});

test.each(['..', '/web', 'a/../../b', 'a//b'])('%s is no folder for a project', (path) => {
  expect(settingsSchema.safeParse({ projects: [{ path }] }).success).toBe(false);
});
