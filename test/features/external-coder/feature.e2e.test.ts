import { readEnvironment } from '../../../src/config/environment.ts';
import { examineCoder } from '../../../src/features/external-coder/doctor.ts';
import { launch } from '../../../src/features/external-coder/launch.ts';
import { useBench, useModels } from '../../stages/bench.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { listen, sendJson } from '../../support/http.ts';
import { neverAborted, useSandbox } from '../../support/sandbox.ts';
import { FIX, report, useScriptAgents } from './script-agent.ts';

const [begin, agent, startScript] = [useBench(shell), useScriptAgents(), useModels()];
const MISSING = readEnvironment({ AGENT_CODER: 'no-such-agent' }).coder;

async function code(coder, variables) {
  const task = await begin({ kind: 'refactor', settings: { test: 'sh check.sh' }, coder, variables });
  return { task, outcome: await task.run('code') };
}

test('a rejected change goes back to the agent, and only the new files that it lists join the change', async () => {
  const { task, outcome } = await code(
    agent(`case $task in
      *'${shell.issue.title}'*'<not_accepted>'*'The way that tests are run'*) git checkout -q check.sh ;;
      *) ${FIX}; echo exit >>check.sh; echo >src/new.sh; echo >scratch.sh; ${report({ files: ['src/new.sh'] })} ;;
    esac`),
  );

  expect(outcome.output.change).toMatchObject({ title: 'Title', summary: 'Why.' });
  expect(await task.changed(outcome.output.change.tree)).toEqual(['src/new.sh', shell.source]);
});

test("an agent may rename its model, and wrap the model's report", async () => {
  const content = `REPORT: ${JSON.stringify({ title: 'Title', summary: 'A summary that is longer than a line.' })}`;
  const endpoint = await listen((_, response) => sendJson(response, 200, { choices: [{ message: { content } }] }));
  const coder = agent(`${FIX}; export AGENT_MODEL=renamed; call >/dev/null; echo '${content}' | fold -w 40`);

  const { outcome } = await code(coder, { OPENAI_BASE_URL: endpoint.url }).finally(endpoint.close);

  expect(outcome.output.change.summary).toBe('A summary that is longer than a line.');
});

test('of an agent that says nothing, only the new files that its edits import are kept', async () => {
  const { task, outcome } = await code(
    agent(`mkdir -p .agent; touch .agent/history src/deep.sh debug.sh ${shell.source}.bak
      echo '. src/deep.sh' >src/part.sh; echo '. src/part.sh' >>${shell.source}`),
  );

  expect(outcome.output.change).toMatchObject({
    title: shell.issue.title,
    summary: expect.stringMatching('without describing it'),
  });
  expect(await task.changed(outcome.output.change.tree)).toEqual(['src/deep.sh', 'src/part.sh', shell.source]);
});

test.each([
  ['no-such-agent is missing', () => MISSING],
  ['scripted did not finish', () => agent('sleep 60', { AGENT_CODER_MINUTES: '0.005' })],
  ['scripted gave up. The gateway refused a route', () => agent('export OPENAI_BASE_URL=$OPENAI_BASE_URL/x; call')],
  ['scripted gave no readable report', () => agent('echo "REPORT: {"')],
])('the agent %s', async (cause, coder) => {
  const { outcome } = await code(coder());

  expect(outcome).toEqual({ status: 'errored', reason: expect.stringContaining(cause), retry: 'never' });
});

describe.each(['bubblewrap', 'none'])('under %s', (kind) => {
  const sandboxes = useSandbox({ kind });

  async function run(script, variables) {
    const model = startScript(variables).models.pick({ taskId: 't', stage: 'code', tier: 'primary' });
    const [sandbox, gateway] = [await sandboxes.open(neverAborted), await model.openGateway([])];
    const options = { coder: agent(script), gateway, window: 1, task: '', timeoutMs: 60_000 };
    const { stdout } = await launch(sandbox, {}, options).finally(() => gateway.close());
    return { sandbox, output: String(stdout) };
  }

  test('the endpoint gets the key, and nothing in the sandbox has it', async () => {
    const key = 'canary-key-of-the-operator';
    const endpoint = await listen(({ headers }, response) => response.end(`Got ${headers.authorization}`));
    const confined = `cat /proc/*/environ /proc/*/cmdline; grep -r '' /sandbox /tmp /run/redgreen/*.* /etc/passwd
      node -e "fetch('${endpoint.url}').catch(() => console.log('No way out'))"`;

    const { sandbox, output } = await run(`call; env; ${kind === 'none' ? '' : confined}`, {
      OPENAI_BASE_URL: endpoint.url,
      OPENAI_API_KEY: key,
    }).finally(endpoint.close);

    expect(output).toContain('Got Bearer [hidden]');
    expect(output).not.toMatch(new RegExp(`${key}|PROXY=`, 'i'));
    expect(/^No way out$/m.test(output)).toBe(kind !== 'none');
    const url = /^ANTHROPIC_BASE_URL=(.*)$/m.exec(output)[1];
    const later = await sandbox.run({ argv: ['node', '-e', `fetch('${url}')`], timeoutMs: 60_000 });
    expect(String(later.stderr)).toContain('ECONNREFUSED');
  });

  test('doctor says whether the agent starts', async () => {
    const examine = (coder) => examineCoder(coder, sandboxes, neverAborted);

    expect(await examine(agent('exit 1'))).toMatchObject({ status: 'ok', finding: expect.stringMatching('not run') });
    expect((await examine({ ...agent('echo 1.2'), probe: [] })).finding).toContain('starts in the sandbox: 1.2');
    expect(await examine(MISSING)).toMatchObject({ status: 'problem', finding: expect.stringMatching('missing') });
  });
});
