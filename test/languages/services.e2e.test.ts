import { bashTool } from '../../src/agent/tools/bash.ts';
import { sh, useSandbox } from '../support/sandbox.ts';
import { checkOut } from './repository.ts';

const sandboxes = useSandbox();
const files = {
  'server.js': `require('node:http').createServer((_, response) => response.end('hello')).listen(38411, '127.0.0.1');
    process.on('SIGTERM', () => { require('node:fs').writeFileSync('stopped', 'cleanly'); process.exit(); });`,
  'web/package.json': '{"scripts": {"test": "node --test"}}',
  'web/a.test.js': "require('node:test')('answers', () => fetch('http://127.0.0.1:38411'));",
};
const start = (...services) => checkOut(sandboxes, files, { services, projects: [{ path: 'web' }] });

test('services are waited for, and stopped after the tests', async () => {
  const { sandbox, project } = await start(
    { run: 'node server.js', port: 38411 },
    { run: 'touch up', ready: 'test -e up' },
  );
  expect(await project.runTests(sandbox)).toMatchObject({ exitCode: 0, tests: [{ status: 'passed' }] });
  expect((await sh(sandbox, 'cat stopped')).stdout).toBe('cleanly');
});

test.each([
  { run: 'echo "no $((1 + 1))nd disk"; exit 1', port: 38411 },
  { run: 'echo "no $((1 + 1))nd disk"; sleep 20', ready: 'false', seconds: 1 },
])('$run is an environment failure', async (service) => {
  const { sandbox, project } = await start(service);
  expect(await project.runTests(sandbox)).toMatchObject({
    failureType: 'environment',
    output: expect.stringContaining('no 2nd disk'),
  });
});

test("the model's shell has the root's and each project's services when it asks for them", async () => {
  const { sandbox, project } = await checkOut(sandboxes, files, {
    services: [{ run: 'node server.js', port: 38411 }],
    projects: [{ path: 'web', services: [{ run: 'touch up', ready: 'test -e up' }] }],
  });
  const bash = bashTool(sandbox, { timeoutMs: 60_000, serve: project.serve });
  const call = (args) => bash.run(bash.parameters.parse({ command: 'ls web/up && node web/a.test.js', ...args }));
  expect(await call({ services: true })).toMatch(/\[exit 0\]$/);
  expect(await call({})).toMatch(/fetch failed.*\[exit 1\]$/s);
});
