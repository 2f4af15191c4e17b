import { statusComment } from '../../../src/messages/status.ts';
import { sampleServer } from '../../support/mcp/servers.ts';
import { call, submit } from '../../support/model/steps.ts';
import { useRunner } from './rig.ts';

const begin = useRunner();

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
