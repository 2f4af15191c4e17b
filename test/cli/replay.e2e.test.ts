import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shell } from '../support/fixtures/ecosystems.ts';
import { ModelServer } from '../support/model/server.ts';
import { productEnv, run, writeFiles } from '../support/shell.ts';
import { copyBlankDatabase } from '../support/story/blank-database.ts';
import { Repository, scratchFolder } from '../workspace/repository.ts';

const BIN = fileURLToPath(new URL('../../bin/redgreen.js', import.meta.url));
const [repository, dir] = [new Repository(), scratchFolder()];
const base = repository.commit(shell.files);
const fix = repository.commit({
  ...shell.files,
  [shell.source]: shell.files[shell.source].replace('  shift\n', ''),
  'test/hidden.test.sh': '. src/total.sh\n[ "$(total 4 5)" = 9 ]\n',
});
writeFiles(dir, {
  [`issues/${fix.slice(0, 7).toUpperCase()}.md`]: '\ufeffThe total is short\r\n\r\nBy one number.\r\n',
});

test('`replay` finds a fix, has the chosen model solve it, and does not pay for it twice', async () => {
  const server = await ModelServer.start();
  await using _server = { [Symbol.asyncDispose]: () => server.close() };
  const model = server.script.on('reproduce', shell.reproduce).on('code', shell.fix);
  await copyBlankDatabase(join(dir, 'local/database'));
  const env = {
    ...productEnv(dir),
    AGENT_DATA_DIR: dir,
    OPENAI_BASE_URL: `${server.url}/v1`,
    OPENAI_API_KEY: server.apiKey,
  };
  const command = [process.execPath, BIN, 'replay', '--repo', repository.url, '--issues', 'issues'];
  const replay = (...args) => run([...command, '--model', 'scripted-model', ...args], { cwd: dir, env });

  const first = await replay('--json');
  expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('[1/1]') });
  expect(JSON.parse(first.stdout)).toMatchObject({
    status: 'finished',
    table: [{ model: 'scripted-model', learnings: true, cases: 1, solved: 1, proven_but_failing: 0 }],
    runs: [{ commit: fix, base, text: 'issue', solved: true, proven: true }],
  });
  expect(model.saw('By one number.')).toBe(true);

  const asked = model.requests.length;
  const second = await replay('--learnings', 'both', '--max-tokens', '1');
  expect(second.code).toBe(3);
  expect(second.stdout).toMatch(/scripted-model +on +1 of 1 .*\nscripted-model +off +0 of 0 +0 +1 [\s\S]*higher cap/);
  expect(model.requests).toHaveLength(asked);
});
