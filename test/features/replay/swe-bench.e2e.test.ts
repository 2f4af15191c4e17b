import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { longTest } from '../../support/long.ts';
import { ModelServer } from '../../support/model/server.ts';
import { bash, costing, submit } from '../../support/model/steps.ts';
import { productEnv, run, writeFiles } from '../../support/shell.ts';
import { copyBlankDatabase } from '../../support/story/blank-database.ts';
import { Repository, scratchFolder } from '../../workspace/repository.ts';

const BIN = fileURLToPath(new URL('../../../bin/redgreen.js', import.meta.url));
const repository = new Repository();
const base = repository.commit(shell.files);
const fix = repository.commit({ ...shell.files, [shell.testFile]: '# canary-test\n' }, { message: 'canary-commit' });
repository.git(['tag', 'past-release', base]);
repository.git(['tag', 'canary-release', fix]);
repository.git(['tag', '-m', 'The last one with the bug', 'canary-late', base]);

const rowOf = (instance_id, fields = {}) => ({
  instance_id,
  repo: 'acme/total',
  base_commit: base,
  problem_statement: `${shell.issue.title}\n${shell.issue.body}`,
  patch: 'canary-patch',
  test_patch: `${repository.git(['diff', base, fix])}\n`,
  hints_text: 'canary-hint',
  FAIL_TO_PASS: '["canary-name"]',
  ...fields,
});

async function setUp(rows) {
  const [dir, server] = [scratchFolder(), await ModelServer.start()];
  writeFiles(dir, { 'tasks.json': JSON.stringify(rows), 'agent.yml': shell.files['.github/agent.yml'] });
  symlinkSync(repository.url, join(dir, 'acme__total'));
  await copyBlankDatabase(join(dir, 'data/local/database'));
  const env = {
    ...productEnv(dir),
    AGENT_DATA_DIR: join(dir, 'data'),
    AGENT_MODEL: 'scripted-model',
    AGENT_SEARXNG_URL: server.url,
    OPENAI_BASE_URL: `${server.url}/v1`,
    OPENAI_API_KEY: server.apiKey,
  };
  const replay = (...args) =>
    run([process.execPath, BIN, 'replay', '--predictions', 'out.jsonl', ...args], { cwd: dir, env });
  return {
    dir,
    model: server.script,
    replay,
    predict: (...args) => replay('--tasks', 'tasks.json', '--clones', '.', '--settings', 'agent.yml', ...args),
    predictions: () =>
      readFileSync(join(dir, 'out.jsonl'), 'utf8')
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
    [Symbol.asyncDispose]: () => server.close(),
  };
}

test('each task gets a line, and the model sees no answer and no other task', async () => {
  await using world = await setUp([
    rowOf('later', { base_commit: fix, problem_statement: 'total is wrong in another-task' }),
    rowOf('missing', { base_commit: '1'.repeat(40) }),
    rowOf('total-1'),
  ]);
  const { dir, model, predict, predictions } = world;
  const places = `. "$HOME" ${dir}/tasks.json ${dir}/data/local/mirrors ${repository.url}`;
  const snoop = bash(
    `git tag; git cat-file --batch-all-objects --batch | tr -d "\\0"; grep -rhI . ${places} --exclude-dir=.git`,
  );
  model.on('triage', submit({ confidence: 0.1, question: 'Which total?' })).on('triage', submit({}));
  model.on('reproduce', snoop, shell.reproduce).on('code', shell.fix);

  expect(await predict()).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('1 no patch, 1 unfetched, 1 proven'),
  });

  expect(predictions()).toMatchObject([
    { instance_id: 'later', model_patch: '', status: 'finished', proof: null },
    { instance_id: 'missing', model_patch: '', reason: expect.stringContaining('cannot be fetched') },
    {
      instance_id: 'total-1',
      model_name_or_path: 'redgreen-scripted-model',
      model_patch: expect.stringContaining('\n-  shift\n'),
      proof: 'proven',
      left_out: [shell.testFile],
    },
  ]);
  const [first, ...others] = model.requests.map((request) => JSON.stringify(request));
  expect(first).toContain('another-task');
  expect(model.resultOf(snoop)).toContain('past-release');
  expect(others.join()).not.toMatch(/canary-|another-task|search_web/);
  expect(readdirSync(join(dir, 'data/local/mirrors'))).toEqual(['swe-bench-acme%2Ftotal.git']);
});

longTest(
  'a task continues from where the cap stopped it, is paid for once, and is set against the report',
  async () => {
    await using world = await setUp([rowOf('total-1'), rowOf('total-2')]);
    const { dir, model, predict, replay, predictions } = world;
    model
      .on('triage', costing(900_000, submit({})))
      .on('reproduce', shell.reproduce)
      .on('code', shell.fix);

    expect(await predict('--count', '1', '--max-tokens', '900000')).toMatchObject({ code: 3 });
    expect(await predict('--count', '1', '--max-tokens', '900000')).toMatchObject({ code: 3 });
    expect(model.stages).toEqual(['triage']);

    const { spend } = JSON.parse((await predict('--instance', 'total-1', '--json')).stdout);
    expect(model.stages.filter((stage) => stage === 'triage')).toHaveLength(1);
    expect(predictions()).toMatchObject([{ proof: 'proven', spend: { tokens: spend.tokens } }]);

    const asked = model.requests.length;
    expect(await predict('--count', '1')).toMatchObject({ code: 0 });
    expect((await predict('--dry-run')).stdout).toContain('1 task to do, 1 done before');
    expect(await predict('--model', 'other')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('another model'),
    });
    writeFiles(dir, { 'other.yml': 'limits: { attempts: 1 }\n' });
    expect(await predict('--instance', 'total-2', '--settings', `${dir}/other.yml`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('total-1 from another model, task or settings'),
    });
    expect(model.requests).toHaveLength(asked);

    writeFiles(dir, {
      'report.json': JSON.stringify({ resolved_ids: ['total-1'], unresolved_ids: [], error_ids: [] }),
    });
    expect((await replay('--report', 'report.json')).stdout).toMatch(/\nproven +1 +0 +100.0% +20.7% to 100.0%/);
  },
);
