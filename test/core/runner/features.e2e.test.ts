import { editLessons } from '../../../src/features/learning/lessons/queries.ts';
import { forget, teach } from '../../../src/features/learning/lessons/teach.ts';
import { insertTrajectory } from '../../../src/features/learning/trajectories.ts';
import { overrideStatus } from '../../../src/features/specialists/queries.ts';
import { statusComment } from '../../../src/messages/status.ts';
import { FIX, report, useScriptAgents } from '../../features/external-coder/script-agent.ts';
import { briefFor } from '../../stages/bench.ts';
import { trajectory, unexpected } from '../../store/past.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { sampleServer } from '../../support/mcp/servers.ts';
import { call, submit, write } from '../../support/model/steps.ts';
import { Repository } from '../../workspace/repository.ts';
import { rightFix, section, useRunner } from './rig.ts';

const [begin, agent] = [useRunner(), useScriptAgents()];

test('a resumed task is not given a deleted rule, the old text of an edited one, or an archived specialist', async () => {
  const { model, store, run, resume } = await begin({ brief: { ...briefFor(shell.issue), labels: ['regression'] } });
  const scope = { store, repositoryId: 'usual', secrets: [], warn: unexpected };
  const texts = ['Prefer awk', 'Indent with tabs', 'Quote variables'];
  for (const text of texts) await teach(scope, { text, by: 'ada' });
  model.on('code', submit({ status: 'blocked' })).on('code', rightFix);
  expect((await run()).status).toBe('waiting');

  await forget(scope, '1');
  await editLessons(scope, async (lessons) =>
    lessons.revise(2, { ...(await lessons.get(2)), text: 'Indent with spaces' }),
  );
  await overrideStatus(scope, 'bug-fixing', 'archived');
  expect((await resume('retry')).status).toBe('succeeded');

  const told = (prompt) =>
    [...texts, 'Indent with spaces', 'If it once worked'].filter((text) => prompt.includes(text));
  expect(model.prompts('code').map(told)).toEqual([
    [...texts, 'If it once worked'],
    ['Quote variables', 'Indent with spaces'],
  ]);
});

/** `old` always fails. `moody` fails in its first run on a tidied source. */
const CHECK = `moody=''
if grep -q Tidy ${shell.source} && [ ! -e ran ]; then moody='<failure/>'; fi
touch ran
echo "<testsuite><testcase name='old'><failure/></testcase><testcase name='steady'/>
<testcase name='moody'>$moody</testcase></testsuite>" > report.xml
exit 1
`;

test('a test that flipped in one task is named to the next, with those that fail on base', async () => {
  const repository = new Repository();
  repository.commit({ ...shell.files, 'check.sh': CHECK });
  const place = { repository, repositoryId: 'facts', settings: { test_report: 'report.xml' } };

  const first = await begin({ ...place, kind: 'refactor' });
  first.model.on('code', write(shell.source, `${shell.files[shell.source]}# Tidy.\n`), submit({}));
  expect((await first.run()).status).toBe('succeeded');
  const second = await begin({ ...place, kind: 'refactor' });
  second.model.on('code', submit({ status: 'blocked', summary: 'Nothing to tidy.' }));
  await second.run();

  const told = ({ model }) => section(model.prompts('code')[0], 'unreliable_tests');
  expect(told(first)).toMatch(/^These already fail.*\n- .*old$/);
  expect(told(second)).toMatch(/^These already fail.*\n- .*old\n\n.*flaky.*\n- .*moody$/);
});

test("the 50th task's status comment has its line", async () => {
  const { id, store, host, run } = await begin({ repositoryId: 'busy' });
  for (let pull = 1; pull < 50; pull++) await insertTrajectory(store.db, trajectory('busy', { pull }));
  await store.tasks.requestCancellation(id, { cause: 'stopped' });
  await run();

  expect(statusComment(host.reports.at(-1))).toContain('50th task in this repository: 49 pull requests opened');
});

test('a stage goes on without a server that is missing or dies, and the status comment names both', async () => {
  const mcp = [
    sampleServer({ name: 'gone', command: 'no-such-server', stages: ['answer'] }),
    sampleServer({ stages: ['answer'] }),
    sampleServer({ name: 'elsewhere', command: 'no-such-server' }),
  ];
  const task = await begin({ kind: 'question', mcp });
  const [long, fatal] = [call('mcp_sample_repeat', { times: 1_000_000 }), call('mcp_sample_die')];
  task.model.on('answer', long, fatal, submit({ answer: 'See check.sh:1.' }));

  expect((await task.run()).status).toBe('succeeded');

  expect(task.model.resultOf(long)).toMatch(/^x+\n\[Middle cut/);
  expect(task.model.resultOf(fatal)).toContain('Go on with the other tools.');
  const comment = statusComment(task.host.reports.at(-1));
  expect(comment).toContain('In answer, the MCP server `gone` could not be started.');
  expect(comment).toContain('`sample` died with exit code 3. Its last words: `Out of patience.`');
  expect(comment).not.toContain('elsewhere');
});

test("an agent's death is named in the status comment, and a retry delivers its fix with its spend", async () => {
  const script = `case $task in *'Try again'*) call; ${FIX}; ${report({})} ;; *) echo 'Out of @luck' >&2; exit 3 ;; esac`;
  const task = await begin({ kind: 'refactor', coder: agent(script) });

  await task.run();
  expect(statusComment(task.host.reports.at(-1))).toContain('The agent scripted died with exit code 3.');
  const state = await task.resume('retry', 'Try again');

  expect(state.status).toBe('succeeded');
  expect(await task.deliveredFile()).not.toContain('shift');
  expect(statusComment(task.host.reports.at(-1))).toMatch(/\| code \|/);
});

test('a spent budget ends the agent', async () => {
  const hungry = agent(`(export WORDS=100000; call); call; sleep 100`);
  const task = await begin({
    kind: 'refactor',
    coder: hungry,
    settings: { limits: { tokens: 100_000 } },
  });

  expect((await task.run()).stop).toMatchObject({ cause: 'budget', overrun: { unit: 'tokens' } });
});
