// The real Codex CLI as the coder, in the sandbox, against a scripted endpoint on loopback. No model is involved.
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { calculator, SUM } from '../test/support/fixtures/calculator.ts';
import { listen, readBody, sendEvents } from '../test/support/http.ts';
import { removeDir, tempDir } from '../test/support/shell.ts';
import { withStory } from './with-story.ts';

const USAGE = { input_tokens: 1000, output_tokens: 111, total_tokens: 1111 };
const TITLE = 'Start the sum at the first number';
const COMMANDS = [
  'env; cat /proc/*/environ | tr "\\0" "\\n" | sort -u',
  `sed -i 's/let i = 1/let i = 0/' ${SUM} && echo scratch >notes.txt && node --test --test-reporter=tap`,
];

export async function run([program, model = 'scripted-coder']: string[]): Promise<boolean> {
  if (!program || basename(program) !== 'codex') {
    console.error('Install @openai/codex outside this checkout, then: npm run bench -- codex PATH/TO/codex [MODEL]');
    return false;
  }
  const key = `canary-${randomBytes(16).toString('hex')}`;
  const endpoint = await startEndpoint();
  const folder = tempDir('redgreen-codex-');
  const modelsFile = join(folder, 'models.yml');
  const endpoints = { scripted: { url: `${endpoint.url}/v1`, api: 'responses', key_env: 'CANARY_KEY' } };
  const models = { coder: { endpoint: 'scripted', id: model } };
  writeFileSync(modelsFile, JSON.stringify({ endpoints, models, stages: { code: 'coder' } }));
  const env = {
    AGENT_SANDBOX: 'bubblewrap',
    AGENT_CODER: resolve(program),
    AGENT_CODER_MINUTES: '2',
    AGENT_MODELS_FILE: modelsFile,
    CANARY_KEY: key,
  };

  const checks = await withStory({ env }, async ({ github, model: others, app }) => {
    others.on('reproduce', calculator.reproduce);
    const issue = github.createRepo().askForFix();
    await app.settled();
    if (!issue.pull) throw new Error('No pull request was opened.');
    const { calls } = endpoint;
    const sent = calls.map(({ body }) => body).join('\n');
    const bill = issue.botText.split('\n').find((line) => line.startsWith('| code |')) ?? '';
    console.log(bill);
    return {
      'the pull request holds the fix': issue.pull.files.some(({ patch }) => patch.includes('let i = 0')),
      'it has the title that Codex reported': issue.pull.title.includes(TITLE),
      'the scratch file is not in it': !issue.pull.paths.includes('notes.txt'),
      'Codex was given the issue, and ran the tests':
        sent.includes(calculator.issue.title) && sent.includes('# fail 0'),
      'every call had the key, the stage and the task': calls.every(
        ({ headers }) =>
          headers.authorization === `Bearer ${key}` && headers['x-agent-stage'] === 'code' && headers['x-agent-task'],
      ),
      'no process in the box had the key': sent.includes('OPENAI_BASE_URL=') && !sent.includes(key),
      'every call is on the bill': bill.includes(`| ${COMMANDS.length + 1} |`),
    };
  }).finally(async () => {
    await endpoint.close();
    removeDir(folder);
  });
  console.table(checks);
  return Object.values(checks).every(Boolean);
}

/** Asks for each of the commands in turn, and then reports. */
async function startEndpoint() {
  const calls = [];
  const server = await listen(async (request, response) => {
    const body = String(await readBody(request));
    const turn = calls.push({ headers: request.headers, body });
    const events = [
      { type: 'response.created', response: { id: `response-${turn}` } },
      { type: 'response.output_item.done', output_index: 0, item: itemFor(turn) },
      { type: 'response.completed', response: { id: `response-${turn}`, usage: USAGE } },
    ];
    sendEvents(
      response,
      events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`),
    );
  });
  return { ...server, calls };
}

function itemFor(turn: number) {
  const cmd = COMMANDS[turn - 1];
  if (cmd) {
    const args = JSON.stringify({ cmd, yield_time_ms: 30_000 });
    return { type: 'function_call', call_id: `call-${turn}`, name: 'exec_command', arguments: args };
  }
  const report = { status: 'done', title: TITLE, summary: 'The loop began at index 1. It now begins at 0.' };
  const text = `The tests pass.\n\nREPORT: ${JSON.stringify(report)}`;
  return { type: 'message', role: 'assistant', id: 'message', content: [{ type: 'output_text', text }] };
}
