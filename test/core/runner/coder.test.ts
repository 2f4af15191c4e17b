import { statusComment } from '../../../src/messages/status.ts';
import { FIX, report, useScriptAgents } from '../../features/external-coder/script-agent.ts';
import { useRunner } from './rig.ts';

const [begin, agent] = [useRunner(), useScriptAgents()];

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
